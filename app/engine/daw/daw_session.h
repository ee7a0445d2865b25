#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/engine/daw/session_format.h"
#include "app/engine/daw/tempo_map.h"
#include "dsp/io/audio_format.h"
#include "dsp/music/key.h"

namespace unbraid {

/// An export's files, as a DAW should lay them out.
struct DawSession {
  struct AudioTrack {
    std::string name;
    std::filesystem::path file;  // relative to the session's folder
  };

  std::string title;
  std::string artist;
  std::string job;  // the batch's fingerprint, if any
  std::vector<AudioTrack> tracks;
  AudioFormat format = AudioFormat::wav;
  AudioShape shape;  // of each track

  BeatGrid grid;      // of the song
  Retiming retiming;  // from the song to the tracks
  std::optional<Key> key;
  std::vector<Mark> markers;  // in the tracks' time

  TempoMap tempo_map(LeadIn lead_in) const {
    return make_tempo_map(grid, retiming, shape.seconds(), lead_in);
  }
  /// The words by which job_of_session_file() knows the job again.
  std::string job_note() const;
};

// The bytes of each kind of file. The same session gives the same bytes.

/// The tempo, the meter, the key and the markers, and a note on each beat. The audio belongs at its start.
std::string midi_map(const DawSession& session);
std::string reaper_project(const DawSession& session);
std::string dawproject(const DawSession& session);
std::string session_file(SessionFormat format, const DawSession& session);

/// For the user, if a DAW may not follow the file.
std::optional<std::string> session_notice(SessionFormat format, const DawSession& session);

/// By its extension.
bool is_session_file(const std::filesystem::path& file);
/// Empty if it names none, or cannot be read.
std::string job_of_session_file(const std::filesystem::path& file);

}  // namespace unbraid
