#pragma once

#include "app/desktop/window/beat_controller.h"
#include "app/desktop/window/lyrics_controller.h"
#include "app/desktop/window/model_comparison.h"
#include "app/desktop/window/remote_control.h"
#include "app/desktop/window/section_controller.h"

namespace unbraid {

/// The controllers for rehearsing and singing, joined to each other.
struct Practice {
  Practice(Services& services, Session& session, Transport& transport, ModelsController& models,
           EditorView& view, NoticeArea& notices, QWidget* window)
      : beats(services, session, transport, view, notices),
        sections(session, transport, view),
        lyrics(session, transport, view, notices),
        comparison(services, session, transport, models, view, notices),
        remote(session, transport, sections, view, notices, window) {
    QObject::connect(&lyrics.screen(), &LyricsScreen::play_toggled, &remote,
                     [this] { remote.perform("play"); });
    QObject::connect(&lyrics.screen(), &LyricsScreen::skip_requested, &remote,
                     [this](int direction) { remote.perform(direction < 0 ? "back" : "forward"); });
  }

  BeatController beats;
  SectionController sections;
  LyricsController lyrics;
  ModelComparison comparison;
  RemoteControl remote;
};

}  // namespace unbraid
