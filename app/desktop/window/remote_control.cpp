#include "app/desktop/window/remote_control.h"

#include <QShortcut>

#include "app/desktop/window/foot_switch_dialog.h"
#include "dsp/os/user_folders.h"
#include "ui/editor_view.h"
#include "ui/notice_area.h"
#include "ui/text_format.h"

#ifdef UNBRAID_MPRIS
#include "app/desktop/window/mpris.h"
#endif

namespace unbraid {
namespace {

constexpr double kSkipSeconds = 5;

std::filesystem::path pedals_file() {
  return config_folder() / "foot-switch.json";
}

}  // namespace

RemoteControl::RemoteControl(Session& session, Transport& transport, SectionController& sections,
                             EditorView& view, NoticeArea& notices, QWidget* window)
    : session_(session), transport_(transport), view_(view), notices_(notices), window_(window) {
  make_commands(sections);
  add_media_keys();
#ifdef UNBRAID_MPRIS
  desktop_controls_ = std::make_unique<Mpris>(*this, session, transport, *window);
#endif
  try {
    pedals_ = load_pedals(pedals_file());
  } catch (const Error& error) {
    pedals_readable_ = false;
    notices.post("pedals",
                 {Notice::Kind::warning,
                  tr("The foot switch is off, and changes to it will not be kept: %1.").arg(error.what())});
  }
  connect(&device_timer_, &QTimer::timeout, this, &RemoteControl::find_devices);
  device_timer_.setInterval(std::chrono::seconds(2));
  set_learning(false);
}

void RemoteControl::make_commands(SectionController& sections) {
  const auto triggering = [](QAction* action) { return [action] { action->trigger(); }; };
  const SectionController::Commands& jumps = sections.commands();
  commands_ = {
      {"play", tr("Play or pause"),
       [this] { transport_.player().playing() ? transport_.pause() : transport_.play(); }},
      {"start", tr("Start of the song or the loop"),
       [this] { seek(session_.looping() ? session_.loop()->start : 0); }},
      {"back", tr("Back 5 seconds"), [this] { skip(-kSkipSeconds); }},
      {"forward", tr("Forward 5 seconds"), [this] { skip(kSkipSeconds); }},
      {"slower", tr("5% slower"), [this] { change_speed(-0.05); }},
      {"faster", tr("5% faster"), [this] { change_speed(0.05); }},
      {"loop", tr("Loop on or off"), [this] { session_.set_loop(session_.loop(), !session_.looping()); }},
      {"loop-section", tr("Loop this section"), triggering(jumps.loop_section)},
      {"previous-section", tr("Previous section"), triggering(jumps.previous_section)},
      {"next-section", tr("Next section"), triggering(jumps.next_section)},
      {"mark", tr("Start a section here"), [&sections] { sections.mark_playhead(); }},
      {"previous-loop", tr("Previous named loop"), triggering(jumps.previous_loop)},
      {"next-loop", tr("Next named loop"), triggering(jumps.next_loop)},
      {"previous-song", tr("Previous song of the set list"), [this] { emit previous_song_requested(); }},
      {"next-song", tr("Next song of the set list"), [this] { emit next_song_requested(); }}};
}

void RemoteControl::add_media_keys() {
  const auto on = [this](const QList<QKeySequence>& keys, auto act) {
    auto* const shortcut = new QShortcut(window_);
    shortcut->setKeys(keys);
    shortcut->setContext(Qt::ApplicationShortcut);
    shortcut->setAutoRepeat(false);
    connect(shortcut, &QShortcut::activated, this, act);
  };
  // Most keyboards have one key for both, which says Play.
  on({Qt::Key_MediaPlay, Qt::Key_MediaTogglePlayPause}, [this] { perform("play"); });
  on({Qt::Key_MediaPause, Qt::Key_MediaStop}, [this] { transport_.pause(); });
  on({Qt::Key_MediaPrevious}, [this] { perform("previous"); });
  on({Qt::Key_MediaNext}, [this] { perform("next"); });
  on({Qt::Key_AudioRewind}, [this] { perform("back"); });
  on({Qt::Key_AudioForward}, [this] { perform("forward"); });
}

void RemoteControl::add_commands_to(QMenu& menu) {
  const auto add = [&](const QString& text, const QKeySequence& key, const char* id) {
    QAction* const action = menu.addAction(text, key, this, [this, id] { perform(id); });
    action->setEnabled(false);
    connect(&session_, &Session::song_changed, action,
            [this, action] { action->setEnabled(session_.song() != nullptr); });
  };
  add(tr("&Back 5 Seconds"), Qt::ALT | Qt::Key_Left, "back");
  add(tr("For&ward 5 Seconds"), Qt::ALT | Qt::Key_Right, "forward");
  menu.addAction(tr("MIDI Foot Switc&h…"), this, [this] { set_up_foot_switch(*this, window_); });
}

void RemoteControl::perform(const std::string& id) {
  const bool plays_early = id == "play" && transport_.is_listening_early();
  if (!session_.song() && !plays_early) return;
  // A media key goes by sections while there are any to go by.
  const std::vector<Section>& sections = session_.arrangement().sections;
  if (id == "previous") return perform(sections.empty() ? "start" : "previous-section");
  if (id == "next") {
    const bool more_sections = !sections.empty() && sections.back().start > transport_.position();
    return perform(more_sections ? "next-section" : "next-song");
  }
  const auto command = std::ranges::find(commands_, id, &Command::id);
  if (command != commands_.end()) command->act();
}

void RemoteControl::seek(Frame position) {
  emit view_.timeline().seek_requested(position);
  view_.timeline().reveal(position);
}

void RemoteControl::skip(double seconds) {
  if (!session_.song()) return;
  const AudioShape song = session_.song()->shape();
  const FrameRange bounds = session_.looping() ? *session_.loop() : FrameRange{0, song.frames};
  const Frame target = transport_.position() + std::llround(seconds * song.rate);
  seek(std::clamp(target, bounds.start, bounds.end - 1));
}

void RemoteControl::change_speed(double step) {
  constexpr double kSlowest = 0.5;  // as the transport's slider
  constexpr double kFastest = 1.5;
  const double speed = std::round((session_.arrangement().speed + step) * 100) / 100;
  session_.change(
      tr("Speed"), [&](Arrangement& next) { next.speed = std::clamp(speed, kSlowest, kFastest); }, true);
}

void RemoteControl::assign(const std::string& id, const std::optional<Pedal>& pedal) {
  std::erase_if(pedals_, [&](const auto& entry) { return entry.first == id || entry.second == pedal; });
  if (pedal) pedals_[id] = *pedal;
  try {
    if (pedals_readable_) save_pedals(pedals_file(), pedals_);
  } catch (const Error& error) {
    notices_.post("pedals", {Notice::Kind::error, sentence(error.what())});
  }
}

void RemoteControl::set_learning(bool learning) {
  learning_ = learning;
  if (!learning && pedals_.empty()) {
    device_timer_.stop();
    return midi_.reset();
  }
  device_timer_.start();
  find_devices();
}

void RemoteControl::find_devices() {
  const auto is_wanted = [this](const std::string& device) {
    return learning_ ||
           std::ranges::any_of(pedals_, [&](const auto& entry) { return entry.second.device == device; });
  };
  const auto pass_on = [this](const std::string& device, const std::vector<std::uint8_t>& message) {
    QMetaObject::invokeMethod(this, [=, this] { receive(device, message); }, Qt::QueuedConnection);
  };
  QStringList names;
  try {
    if (!midi_) midi_.emplace(pass_on);
    for (const std::string& device : midi_->listen_to(is_wanted)) names << to_qt(device);
  } catch (const Error&) {
    device_timer_.stop();  // with no MIDI system, none can be plugged in
  }
  emit devices_found(names);
}

void RemoteControl::receive(const std::string& device, const std::vector<std::uint8_t>& message) {
  const std::optional<Pedal> pedal = presses_.take(device, message);
  if (!pedal) return;
  if (learning_) return emit pressed(*pedal);
  const auto found = std::ranges::find(pedals_, *pedal, &PedalMap::value_type::second);
  if (found != pedals_.end()) perform(found->first);
}

}  // namespace unbraid
