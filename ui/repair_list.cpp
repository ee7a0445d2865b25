#include "ui/repair_list.h"

#include <QAction>
#include <QKeyEvent>
#include <QListWidget>

#include "dsp/base/quantities.h"
#include "ui/controls.h"
#include "ui/text_format.h"
#include "ui/theme.h"

namespace unbraid {

QString edit_name(const Edit& edit) {
  switch (edit.kind) {
    case Edit::Kind::move:
      return RepairList::tr("Move to %1").arg(stem_label(edit.target));
    case Edit::Kind::gain:
      return RepairList::tr("Gain");
    case Edit::Kind::fade_in:
      return RepairList::tr("Fade In");
    case Edit::Kind::fade_out:
      return RepairList::tr("Fade Out");
    case Edit::Kind::silence:
      break;
  }
  return RepairList::tr("Silence");
}

RepairList::RepairList(Timeline& timeline, QAction* toggle)
    : timeline_(timeline),
      toggle_(toggle),
      list_(new QListWidget),
      hint_(make_paragraph(tr("There are none yet. Drag across a lane, and choose a repair below."))),
      bypass_(make_button(tr("Bypass"))),
      remove_(make_button(tr("Remove"), nullptr, symbol("remove"))) {
  set_role(this, "side");
  setFixedWidth(270);
  set_role(list_, "repairs");
  list_->setAccessibleName(tr("Repairs"));
  list_->setSelectionMode(QAbstractItemView::ExtendedSelection);
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  list_->setUniformItemSizes(true);
  list_->installEventFilter(this);
  hint_->setContentsMargins(14, 4, 14, 0);
  bypass_->setAccessibleName(tr("Bypass or restore the repair"));
  remove_->setAccessibleName(tr("Remove the repair"));
  QPushButton* const close = make_tool("close", tr("Close the list of repairs"), "small");
  setLayout(column({row({make_label(tr("REPAIRS"), "caption"), Stretch{}, close}, 4, {14, 8, 8, 6}), hint_,
                    list_, row({bypass_, remove_, Stretch{}}, 6, {12, 8, 12, 8})},
                   0, {1, 0, 0, 0}));
  connect(close, &QPushButton::clicked, toggle, &QAction::toggle);
  connect(toggle, &QAction::toggled, this, &QWidget::setVisible);
  connect(bypass_, &QPushButton::clicked, this, &RepairList::toggle_selected);
  connect(remove_, &QPushButton::clicked, this, &RepairList::remove_selected);
  connect(list_, &QListWidget::itemChanged, this, [this](const QListWidgetItem* item) {
    bypass(list_->row(item), item->checkState() == Qt::Unchecked);
  });
  connect(list_, &QListWidget::itemSelectionChanged, this, [this] {
    show_selected();
    if (list_->selectedItems().size() != 1) return;
    const Selection& covered = edits_[list_->row(list_->selectedItems().first())].selection;
    if (timeline_.stems().find(covered.stem) != nullptr) timeline_.select(covered);
    timeline_.reveal(covered.range.start);
  });
  show_selected();
  hide();
}

QString RepairList::describe(const Edit& edit) const {
  const auto& [stem, range, band] = edit.selection;
  QString what = tr("%1: %2").arg(stem_label(stem), edit_name(edit));
  if (edit.kind == Edit::Kind::gain) what += tr(" %1 dB").arg(signed_text(edit.gain_db));
  if (edit.amount < 1) what += tr(", %1%").arg(qRound(edit.amount * 100));
  if (edit.bleed_only) what += tr(", bleed only");
  const auto time = [this](Frame frame) { return to_qt(clock_text(timeline_.seconds_of(frame), 1)); };
  QString where = tr("%1 to %2").arg(time(range.start), time(range.end));
  if (band) where += tr(", %1–%2 Hz").arg(band->low_hz, 0, 'f', 0).arg(band->high_hz, 0, 'f', 0);
  return what + '\n' + where;
}

void RepairList::set_edits(const std::vector<Edit>& edits) {
  if (edits == edits_) return;
  const QSignalBlocker quiet(list_);
  if (edits.size() != edits_.size()) list_->clearSelection();
  edits_ = edits;
  // The items are kept, since a click on one's tick may be what led here.
  while (list_->count() > std::ssize(edits_)) delete list_->takeItem(list_->count() - 1);
  for (int index = 0; index < std::ssize(edits_); ++index) {
    QListWidgetItem* const item = index < list_->count() ? list_->item(index) : new QListWidgetItem(list_);
    item->setText(describe(edits_[index]));
    item->setCheckState(edits_[index].bypassed ? Qt::Unchecked : Qt::Checked);
  }
  show_selected();
}

void RepairList::pick(const Edit& edit) {
  toggle_->setChecked(true);
  const auto index = static_cast<int>(std::ranges::find(edits_, edit) - edits_.begin());
  list_->setCurrentRow(index, QItemSelectionModel::ClearAndSelect);
  list_->setFocus();
}

void RepairList::show_selected() {
  const QList<QListWidgetItem*> selected = list_->selectedItems();
  hint_->setVisible(edits_.empty());
  bypass_->setEnabled(!selected.isEmpty());
  remove_->setEnabled(!selected.isEmpty());
  const bool is_bypassed = !selected.isEmpty() && selected.first()->checkState() == Qt::Unchecked;
  bypass_->setText(is_bypassed ? tr("Restore") : tr("Bypass"));
}

void RepairList::bypass(int index, bool bypassed) {
  std::vector<Edit> next = edits_;
  next[index].bypassed = bypassed;
  emit changed(bypassed ? tr("Bypass Repair") : tr("Restore Repair"), next);
}

void RepairList::toggle_selected() {
  const QList<QListWidgetItem*> selected = list_->selectedItems();
  if (selected.isEmpty()) return;
  const bool bypassed = selected.first()->checkState() == Qt::Checked;
  std::vector<Edit> next = edits_;
  for (const QListWidgetItem* const item : selected) next[list_->row(item)].bypassed = bypassed;
  emit changed(bypassed ? tr("Bypass Repair") : tr("Restore Repair"), next);
}

void RepairList::remove_selected() {
  std::vector<Edit> kept;
  for (int index = 0; index < std::ssize(edits_); ++index) {
    if (!list_->item(index)->isSelected()) kept.push_back(edits_[index]);
  }
  if (kept.size() < edits_.size()) emit changed(tr("Remove Repair"), kept);
}

bool RepairList::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress) return false;
  const int key = static_cast<QKeyEvent*>(event)->key();
  const bool removes =
      key == Qt::Key_Delete || key == Qt::Key_Backspace;  // and does not silence the selection
  if (!removes && key != Qt::Key_Return && key != Qt::Key_Enter) return false;
  event->accept();
  if (event->type() == QEvent::KeyPress) removes ? remove_selected() : toggle_selected();
  return true;
}

}  // namespace unbraid
