#pragma once

#include <QHash>
#include <QPointer>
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

/// Bars that say what has happened without stopping the user. They float, so that no control moves.
class NoticeArea final : public QWidget {
  Q_OBJECT

 public:
  NoticeArea();

  /// They lie at the top of `perch` while that is shown, and otherwise near the foot of `pages`.
  void float_over(QWidget* pages, QWidget* perch);

  /// Replaces any notice on the same `topic`. Good news goes away by itself.
  void post(const QString& topic, const Notice& notice);
  /// Of a busy notice.
  void set_progress(const QString& topic, double fraction, const QString& text = {});
  void withdraw(const QString& topic);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void place();

  QPointer<QWidget> pages_;
  QPointer<QWidget> perch_;
  QHash<QString, QWidget*> bars_;
};

}  // namespace unbraid
