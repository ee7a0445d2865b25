#include "app/desktop/window/set_player.h"

#include <QApplication>

#include "app/desktop/window/dialogs.h"
#include "app/engine/library/preparation.h"
#include "dsp/os/file_status.h"
#include "ui/editor_actions.h"
#include "ui/notice_area.h"
#include "ui/set_bar.h"
#include "ui/text_format.h"

namespace unbraid {
namespace {

SetList set_with_id(const Library& library, SetId id) {
  const std::vector<SetList> sets = library.sets.all();
  const auto found = std::ranges::find(sets, id, &SetList::id);
  return found == sets.end() ? SetList{} : *found;
}

}  // namespace

SetPlayer::SetPlayer(Services& services, Session& session, Transport& transport, Documents& documents,
                     SongMemory& memory, NoticeArea& notices)
    : services_(services),
      session_(session),
      transport_(transport),
      documents_(documents),
      memory_(memory),
      notices_(notices),
      previous_(make_action(this, tr("Pre&vious Song of the Set"), {Qt::CTRL | Qt::Key_PageUp}, "previous")),
      next_(make_action(this, tr("Ne&xt Song of the Set"), {Qt::CTRL | Qt::Key_PageDown}, "next")) {
  QAction* const end = make_action(this, tr("End the set"));
  bar_ = new SetBar(previous_, next_, end);
  connect(end, &QAction::triggered, &documents_, &Documents::close);
  for (const auto& [action, direction] : {std::pair{previous_, -1}, {next_, 1}}) {
    connect(action, &QAction::triggered, this, [this, by = direction] {
      step(by, !waits() && (transport_.player().playing() || plays_on_opening_));
    });
  }
  connect(&documents_, &Documents::song_replaced, this, &SetPlayer::begin_entry);
  connect(&timer_, &QTimer::timeout, this, &SetPlayer::watch_for_end);
  timer_.setInterval(std::chrono::milliseconds(20));
  refresh();
}

QWidget* SetPlayer::bar() const {
  return bar_;
}

bool SetPlayer::waits() const {
  return memory_.entry() && set_with_id(services_.library(), memory_.entry()->set).waits;
}

bool SetPlayer::may_interrupt(const QString& question, const QString& answer) const {
  if (!memory_.entry() || !transport_.player().playing()) return true;
  return ask(bar_->window(), question, tr("A song of the set is playing, and would stop."),
             {tr("Keep playing"), answer}) == 1;
}

void SetPlayer::offer_to_resume() {
  const EntryId left = services_.preferences.open_entry;
  if (left == 0) return;
  const Library& library = services_.library();
  const std::optional<SetEntry> entry = library.sets.entry(left);
  const std::optional<LibrarySong> song = entry ? library.songs.get(entry->song) : std::nullopt;
  if (!song) return;
  const QString text = tr("The set list %1 was left at %2.")
                           .arg(to_qt(set_with_id(library, entry->set).name), to_qt(song->title));
  notices_.post(
      "resume",
      {Notice::Kind::info, text, {{tr("Go on from there"), [this, left] { open_entry(left, false); }}}});
}

void SetPlayer::play_from(EntryId entry) {
  if (may_interrupt(tr("Start the set from this song?"), tr("Start from here"))) open_entry(entry, true);
}

void SetPlayer::open_entry(EntryId entry, bool play) {
  const std::optional<SetEntry> found = services_.library().sets.entry(entry);
  if (!found) return;
  entries_ = services_.library().sets.entries(found->set);
  place_after_ = std::ranges::find(entries_, entry, &SetEntry::id) - entries_.begin();
  step(1, play);
}

void SetPlayer::step(int direction, bool play) {
  QStringList skipped;
  for (auto place = direction > 0 ? place_after_ : place_before_; place >= 0 && place < std::ssize(entries_);
       place += direction) {
    const std::optional<LibrarySong> song = services_.library().songs.get(entries_[place].song);
    if (song && song->problem.empty() && file_id(song->file)) {
      asked_ = entries_[place].id;
      place_before_ = place - 1;
      place_after_ = place + 1;
      plays_on_opening_ = play;
      documents_.open_entry(*song, asked_);
      break;
    }
    if (song) skipped << to_qt(song->title);
    if (song && song->problem.empty()) services_.library().songs.note_missing(std::vector{song->id});
  }
  if (skipped.isEmpty()) return;
  notices_.post("set",
                {Notice::Kind::warning,
                 tr("Passed over %1: the file is missing or cannot be read.").arg(skipped.join(", "))});
}

void SetPlayer::begin_entry() {
  const std::optional<SetEntry>& entry = memory_.entry();
  const bool plays = std::exchange(plays_on_opening_, false) && entry;
  // The song's own volume is set aside, but a change to it from here on is heard.
  transport_.set_trim_db(entry ? matching_gain_db(entry->lufs) - session_.arrangement().master_db : 0);
  if (plays) transport_.play();
  notices_.withdraw("resume");
  if (const EntryId open = entry ? entry->id : 0;
      std::exchange(services_.preferences.open_entry, open) != open)
    services_.preferences.save();
  was_playing_ = plays;
  entry ? timer_.start() : timer_.stop();
  emit moved();
}

void SetPlayer::watch_for_end() {
  // A dialog may hold work on this song, such as lyrics that are being tapped.
  if (QApplication::activeModalWidget() != nullptr) return;
  const bool playing = transport_.player().playing();
  const bool has_stopped = was_playing_ && !playing;
  was_playing_ = playing;
  if (has_stopped && transport_.position() >= session_.song()->shape().frames) step(1, !waits());
}

void SetPlayer::refresh() {
  const std::optional<SetEntry>& playing = memory_.entry();
  const Library& library = services_.library();
  entries_ = playing ? library.sets.entries(playing->set) : std::vector<SetEntry>();
  if (const auto asked = std::ranges::find(entries_, asked_, &SetEntry::id); asked != entries_.end()) {
    place_before_ = asked - entries_.begin() - 1;
    place_after_ = place_before_ + 2;
  } else if (playing) {
    place_after_ = std::min(place_before_ + 1, std::ssize(entries_));
    place_before_ = place_after_ - 1;
  }
  previous_->setEnabled(playing && place_before_ >= 0);
  next_->setEnabled(playing && place_after_ < std::ssize(entries_));
  if (!playing) {
    emit place_changed({}, {});
    return bar_->hide();
  }

  QStringList place{to_qt(set_with_id(library, playing->set).name)};
  QString note;
  if (const auto open = std::ranges::find(entries_, playing->id, &SetEntry::id); open != entries_.end()) {
    place << tr("%1 of %2").arg(open - entries_.begin() + 1).arg(entries_.size());
    note = to_qt(open->note);
    place << note;
  }
  place.removeAll(QString());
  QString coming = tr("This is the last song");
  if (next_->isEnabled()) {
    const SetEntry& entry = entries_[place_after_];
    coming = tr("Next: %1").arg(to_qt(library.songs.get(entry.song).value_or(LibrarySong{}).title));
    if (!entry.note.empty()) coming += "  ·  " + to_qt(entry.note);
  }
  bar_->show_place(place.join("  ·  "), coming);
  bar_->show();
  emit place_changed(note, next_->isEnabled() ? coming : QString());
}

}  // namespace unbraid
