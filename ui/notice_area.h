#pragma once

#include <QHash>
#include <QWidget>
#include <functional>
#include <optional>
#include <vector>

namespace unbraid {

struct Notice {
  enum class Kind { info, success, warning, error };

  struct Choice {
    QString text;
    std::function<void()> act;
  };

  Kind kind = Kind::info;
  QString text;
  /// Picking one also closes the notice.
  std::vector<Choice> choices;
  /// It has a progress bar, and stays until its job takes it down.
  bool busy = false;
};

/// Bars across the top of the window that say what has happened without stopping the user.
class NoticeArea final : public QWidget {
  Q_OBJECT

 public:
  NoticeArea();

  /// Replaces any notice on the same `topic`. Good news goes away by itself.
  void post(const QString& topic, const Notice& notice);
  /// Of a busy notice.
  void set_progress(const QString& topic, double fraction, const QString& text = {});
  void withdraw(const QString& topic);

 private:
  QHash<QString, QWidget*> bars_;
};

}  // namespace unbraid
