#include "app/desktop/window/session.h"
#include "ui/text_format.h"

namespace unbraid {

Project Session::project() const {
  Project whole = project_;
  whole.arrangement = arrangement();
  return whole;
}

void Session::open(std::shared_ptr<const Song> song, std::shared_ptr<Track> track, Project project) {
  song_.swap(song);
  history_ = History(std::exchange(project.arrangement, {}));
  project_ = std::move(project);
  track_.swap(track);
  emit song_changed();
  announce_track(std::move(track));
  tasks_.dispose(std::move(song));
}

void Session::set_track(std::shared_ptr<Track> track) {
  project_.model = track->model().name;
  project_.model_hash = track->model().hash;
  track_.swap(track);
  announce_track(std::move(track));
}

void Session::announce_track(std::shared_ptr<Track> replaced) {
  emit track_changed();
  emit changed();
  tasks_.dispose(std::move(replaced));
}

QString Session::once_final(const QString& doing, FrameRange range) const {
  if (track_->quality(range) == Quality::final) return doing;
  return tr("%1, as soon as %2 has made the final stems").arg(doing, to_qt(track_->model().name));
}

void Session::change(const QString& name, const std::function<void(Arrangement&)>& how, bool gesture) {
  if (!song_) return;
  Arrangement next = arrangement();
  how(next);
  history_.change(name.toStdString(), std::move(next), gesture);
  emit changed();
}

void Session::undo() {
  history_.undo();
  emit changed();
}

void Session::redo() {
  history_.redo();
  emit changed();
}

void Session::set_loop(std::optional<FrameRange> loop, bool looping) {
  project_.loop = loop;
  project_.looping = loop && looping;
  emit changed();
}

}  // namespace unbraid
