#pragma once

#include <QLineEdit>
#include <optional>

namespace unbraid {

/// A typed position in a song. What cannot be read as a time is put back as it was.
class TimeField final : public QLineEdit {
  Q_OBJECT

 public:
  explicit TimeField(const QString& name);

  void show_seconds(std::optional<double> seconds);

 signals:
  void entered(double seconds);

 private:
  QString shown_;
};

}  // namespace unbraid
