#include "ui/singer_menu.h"

#include "ui/text_format.h"
#include "ui/theme.h"

namespace unbraid {
namespace {

constexpr int kLargestCountOffered = 6;

}  // namespace

QColor singer_colour(int singer) {
  return singer == 0 ? theme().role(Role::vocals)
                     : theme().spare_stems[(singer - 1) % theme().spare_stems.size()];
}

SingerMenu::SingerMenu(Timeline& timeline, QWidget* parent)
    : QMenu(tr("&Singers"), parent), timeline_(timeline) {
  connect(this, &QMenu::aboutToShow, this, &SingerMenu::fill);
  // Its entries count on the singers that it was filled from, and a search can end at any time.
  connect(this, &SingerMenu::singers_changed, this, &QMenu::close);
}

void SingerMenu::set_singers(const Singers& singers) {
  if (std::exchange(singers_, singers) != singers) emit singers_changed();
}

QString SingerMenu::entry_for(int singer) const {
  return to_qt(singers_.people[singer].name).replace('&', "&&").replace('\t', ' ');
}

void SingerMenu::fill() {
  qDeleteAll(findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
  clear();
  addAction(tr("&Find Singers"), this, [this] { emit find_requested(0); });
  QMenu* const counts = addMenu(tr("Find E&xactly"));
  for (int count = 1; count <= kLargestCountOffered; ++count) {
    counts->addAction(count == 1 ? tr("1 Singer") : tr("%1 Singers").arg(count), this,
                      [this, count] { emit find_requested(count); });
  }
  addSeparator();
  for (int singer = 0; singer < std::ssize(singers_.people); ++singer)
    add_singer_commands(*addMenu(colour_dot(singer_colour(singer)), entry_for(singer)), singer);
  addSeparator();
  add_selection_commands(*this);
  addSeparator();
  addAction(tr("&Clear Singers"), this, [this] {
    emit change_requested(tr("Clear Singers"), {});
  })->setEnabled(!singers_.people.empty());
}

void SingerMenu::add_singer_commands(QMenu& menu, int singer) {
  menu.addAction(singers_.people[singer].mute ? tr("Un&mute") : tr("&Mute"), this,
                 [this, singer] { toggle_mute(singer); });
  menu.addAction(tr("&Rename…"), this, [this, singer] { emit rename_requested(singer); });
  QMenu* const others = menu.addMenu(tr("Merge &Into"));
  for (int other = 0; other < std::ssize(singers_.people); ++other) {
    if (other == singer) continue;
    others->addAction(colour_dot(singer_colour(other)), entry_for(other), this, [this, singer, other] {
      Singers next = singers_;
      next.merge(singer, other);
      emit change_requested(tr("Merge Singers"), next);
    });
  }
  others->setEnabled(!others->isEmpty());
  menu.addAction(tr("&Export Singer…"), this, [this, singer] { emit export_requested(singer); });
}

void SingerMenu::add_selection_commands(QMenu& menu) {
  QMenu* const takers = menu.addMenu(tr("&Give Selection To"));
  const auto count = static_cast<int>(singers_.people.size());
  for (int singer = 0; singer < count; ++singer)
    takers->addAction(colour_dot(singer_colour(singer)), entry_for(singer), this,
                      [this, singer] { give_selection_to(singer); });
  takers->addAction(tr("A &New Singer"), this, [this, count] { give_selection_to(count); })
      ->setEnabled(count < kMaxSingers);
  QAction* const style = menu.addAction(tr("Export &Voice Style of Selection…"), this,
                                        [this] { emit style_requested(timeline_.selection()->range); });
  for (QAction* const action : {takers->menuAction(), style})
    action->setEnabled(timeline_.selection().has_value());
}

void SingerMenu::toggle_mute(int singer) {
  Singers next = singers_;
  Singer& chosen = next.people[singer];
  chosen.mute = !chosen.mute;
  emit change_requested((chosen.mute ? tr("Mute %1") : tr("Unmute %1")).arg(to_qt(chosen.name)), next);
}

void SingerMenu::give_selection_to(int singer) {
  Singers next = singers_;
  if (next.people.empty()) {
    // The rest of the song needs an owner, or it would go with the selection.
    next = {{{next.unused_name()}}, {{{0, timeline_.frames()}, 0}}};
    ++singer;
  }
  if (singer == std::ssize(next.people)) next.people.push_back({next.unused_name()});
  const QString name = tr("Give to %1").arg(to_qt(next.people[singer].name));
  next.assign(timeline_.selection()->range, singer);
  emit change_requested(name, next);
}

}  // namespace unbraid
