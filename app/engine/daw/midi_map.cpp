// A Standard MIDI File of format 1: a track with the tempo map, and one with a click.

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "app/engine/daw/daw_session.h"
#include "dsp/base/text.h"

namespace unbraid {
namespace {

constexpr std::int64_t kTicksPerBeat = 480;
constexpr std::int64_t kLongestBeatMicroseconds = 0xffffff;
/// Tempos are whole microseconds, and their rounding is put right once it has added up to this.
constexpr std::int64_t kMostDriftMicroseconds = 500;

enum class Meta : char {
  text = 0x01,
  track_name = 0x03,
  marker = 0x06,
  end = 0x2f,
  tempo = 0x51,
  meter = 0x58,
  key = 0x59
};

struct MidiEvent {
  std::int64_t tick;
  std::string bytes;
};

std::string big_endian(std::int64_t value, int bytes) {
  std::string text;
  for (int byte = bytes - 1; byte >= 0; --byte) text += static_cast<char>(value >> (8 * byte));
  return text;
}

std::string variable_length(std::int64_t value) {
  std::string text(1, static_cast<char>(value & 0x7f));
  for (value >>= 7; value > 0; value >>= 7)
    text.insert(text.begin(), static_cast<char>(0x80 | (value & 0x7f)));
  return text;
}

std::string meta_event(Meta kind, const std::string& data) {
  return concat('\xff', static_cast<char>(kind), variable_length(std::ssize(data)), data);
}

std::string track_chunk(std::vector<MidiEvent> events) {
  std::ranges::stable_sort(events, {}, &MidiEvent::tick);
  std::string body;
  std::int64_t now = 0;
  for (const auto& [tick, bytes] : events) {
    body += variable_length(tick - now) + bytes;
    now = tick;
  }
  body += variable_length(0) + meta_event(Meta::end, "");
  return concat("MTrk", big_endian(std::ssize(body), 4), body);
}

void add_tempos_and_meters(const TempoMap& map, std::vector<MidiEvent>& events) {
  constexpr char kQuarterNote = 2;  // as a power of two
  constexpr char kClocksPerClick = 24;
  constexpr char kThirtySecondsPerBeat = 8;
  std::int64_t clock = 0;  // microseconds, as a reader counts them
  std::int64_t tempo = 0;
  int meter = 0;
  for (int index = 0; index < std::ssize(map.beats); ++index) {
    const TempoMap::Beat& beat = map.beats[index];
    const bool new_meter = beat.bar_beats > 0 && beat.bar_beats != meter;
    if (new_meter) {
      meter = beat.bar_beats;
      events.push_back(
          {index * kTicksPerBeat, meta_event(Meta::meter, {static_cast<char>(meter), kQuarterNote,
                                                           kClocksPerClick, kThirtySecondsPerBeat})});
    }
    const std::int64_t rounded = std::llround(beat.length * 1e6);
    const std::int64_t exact = std::llround((beat.seconds + beat.length) * 1e6) - clock;
    const std::int64_t length = std::clamp<std::int64_t>(
        std::abs(exact - rounded) > kMostDriftMicroseconds ? exact : rounded, 1, kLongestBeatMicroseconds);
    // Ardour takes a meter only together with a tempo.
    if (length != tempo || new_meter)
      events.push_back({index * kTicksPerBeat, meta_event(Meta::tempo, big_endian(length, 3))});
    tempo = length;
    clock += length;
  }
}

std::int64_t tick_at(const TempoMap& map, double seconds) {
  constexpr double kDefaultBeatSeconds = 0.5;
  if (map.beats.empty()) return std::llround(seconds / kDefaultBeatSeconds * kTicksPerBeat);
  const auto beat = std::ranges::upper_bound(map.beats.begin() + 1, map.beats.end(), seconds, {},
                                             &TempoMap::Beat::seconds) -
                    1;
  return (beat - map.beats.begin()) * kTicksPerBeat +
         std::llround((seconds - beat->seconds) / beat->length * kTicksPerBeat);
}

std::string conductor_track(const DawSession& session, const TempoMap& map) {
  std::vector<MidiEvent> events{{0, meta_event(Meta::text, session.job_note())},
                                {0, meta_event(Meta::track_name, session.title)}};
  if (const std::optional<Key> key = session.key)
    events.push_back({0, meta_event(Meta::key, {static_cast<char>(key->sharps()),
                                                static_cast<char>(key->mode == Mode::minor)})});
  add_tempos_and_meters(map, events);
  for (const Mark& marker : session.markers)
    events.push_back({tick_at(map, marker.start), meta_event(Meta::marker, marker.label)});
  return track_chunk(std::move(events));
}

/// General MIDI's wood blocks, on its drum channel.
std::string click_notes_track(const TempoMap& map) {
  constexpr char kNoteOn = '\x99';
  constexpr char kNoteOff = '\x89';
  constexpr char kHighBlock = 76;
  constexpr char kLowBlock = 77;
  constexpr char kVelocity = 100;
  std::vector<MidiEvent> events{{0, meta_event(Meta::track_name, "Click")}};
  for (int index = 0; index < std::ssize(map.beats); ++index) {
    const char note = map.beats[index].bar_beats > 0 ? kHighBlock : kLowBlock;
    events.push_back({index * kTicksPerBeat, {kNoteOn, note, kVelocity}});
    events.push_back({index * kTicksPerBeat + kTicksPerBeat / 4, {kNoteOff, note, kVelocity}});
  }
  return track_chunk(std::move(events));
}

}  // namespace

std::string midi_map(const DawSession& session) {
  const TempoMap map = session.tempo_map(LeadIn::short_bar);
  const std::string header =
      big_endian(1, 2) + big_endian(2, 2) + big_endian(kTicksPerBeat, 2);  // format, tracks
  return concat("MThd", big_endian(std::ssize(header), 4), header, conductor_track(session, map),
                click_notes_track(map));
}

}  // namespace unbraid
