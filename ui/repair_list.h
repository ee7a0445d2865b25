#pragma once

#include <QWidget>

#include "ui/timeline.h"

class QAction;
class QLabel;
class QListWidget;
class QPushButton;

namespace unbraid {

/// Such as "Move to Vocals".
QString edit_name(const Edit& edit);

/// The panel beside the lanes that lists the repairs in the order in which they apply. Picking one selects
/// what it covers.
class RepairList final : public QWidget {
  Q_OBJECT

 public:
  /// It is shown while `toggle` is checked.
  RepairList(Timeline& timeline, QAction* toggle);

  void set_edits(const std::vector<Edit>& edits);
  /// Opens the panel on that repair.
  void pick(const Edit& edit);

 signals:
  /// `name` is for the Undo menu.
  void changed(const QString& name, const std::vector<unbraid::Edit>& edits);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  QString describe(const Edit& edit) const;
  void show_selected();
  void bypass(int index, bool bypassed);
  void toggle_selected();
  void remove_selected();

  Timeline& timeline_;
  QAction* toggle_;
  std::vector<Edit> edits_;
  QListWidget* list_;
  QLabel* hint_;
  QPushButton* bypass_;
  QPushButton* remove_;
};

}  // namespace unbraid
