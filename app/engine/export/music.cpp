#include "app/engine/export/music.h"

#include <cctype>
#include <charconv>
#include <cmath>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/music/corrections.h"

namespace unbraid {
namespace {

std::string two_decimals(double value) {
  return concat(std::round(value * 100) / 100);
}

std::string semitones_text(double semitones) {
  return semitones == 0 ? "" : concat(semitones > 0 ? "+" : "", two_decimals(semitones), " st");
}

std::string speed_text(double speed) {
  return speed == 1 ? "" : concat(std::round(speed * 1000) / 10, '%');
}

std::string listed(const std::string& first, const std::string& second) {
  return concat(first, first.empty() || second.empty() ? "" : ", ", second);
}

double speed_for_tempo(double target, double bpm) {
  const double speed = target / bpm;
  if (speed < kMinSpeed || speed > kMaxSpeed) {
    throw Error(concat("its tempo is ", two_decimals(bpm), " BPM, which is too far from ", target,
                       "; the speed must be from ", kMinSpeed, " to ", kMaxSpeed));
  }
  return speed;
}

}  // namespace

bool needs_beats(const ExportOptions& options, const Arrangement& arrangement) {
  const bool asks_for_clicks = options.click || options.click_track || options.count_in_bars > 0;
  const bool mix_clicks =
      !options.mix_title.empty() && (arrangement.click.on || arrangement.click.count_in_bars > 0);
  return asks_for_clicks || mix_clicks || options.target_bpm || options.tag_analysis ||
         !options.sessions.empty();
}

bool needs_key(const ExportOptions& options) {
  return options.target_key || options.tag_analysis || options.sessions.contains(SessionFormat::midi);
}

std::vector<std::string> fit_to_music(const ExportOptions& options, Arrangement& arrangement, Origin& origin,
                                      FunctionRef<Analysis()> analyse) {
  Click& click = arrangement.click;
  click.on = click.on || options.click;
  if (options.count_in_bars > 0) click.count_in_bars = options.count_in_bars;
  const bool with_beats = needs_beats(options, arrangement);
  const bool with_key = needs_key(options);
  if ((with_beats && !arrangement.grid) || (with_key && !arrangement.key)) {
    Analysis analysis = analyse();
    if (!arrangement.grid) arrangement.grid = std::move(analysis.grid);
    if (!arrangement.key) arrangement.key = analysis.key;
  }

  std::vector<std::string> notices;
  if (with_beats && arrangement.grid->empty()) {
    notices.emplace_back("no tempo was found, so whatever needs one was left out");
  } else if (with_beats) {
    if (options.target_bpm) arrangement.speed = speed_for_tempo(*options.target_bpm, arrangement.grid->bpm);
    if (options.tag_analysis) origin.tags.set("BPM", concat(arrangement.grid->bpm));
  }
  if (with_key && !arrangement.key) {
    notices.emplace_back("no key was found, so whatever needs one was left out");
  } else if (with_key) {
    if (options.target_key) arrangement.semitones = arrangement.key->semitones_to(*options.target_key);
    if (options.tag_analysis) origin.tags.set("INITIALKEY", arrangement.key->short_name());
  }
  origin.speed = arrangement.speed;
  origin.semitones = arrangement.semitones;
  return notices;
}

std::string change_text(double speed, double semitones) {
  return listed(semitones_text(semitones), speed_text(speed));
}

std::string change_text(const ExportOptions& options, const Origin& origin) {
  return listed(
      options.target_key ? "in " + options.target_key->short_name() : semitones_text(origin.semitones),
      options.target_bpm ? two_decimals(*options.target_bpm) + " BPM" : speed_text(origin.speed));
}

std::string tempo_tag_at(const std::string& tag, double speed) {
  double tempo = 0;
  std::from_chars(tag.data(), tag.data() + tag.size(), tempo);
  return tempo > 0 && tempo < 1000 ? two_decimals(tempo * speed) : "";
}

std::string key_tag_at(const std::string& tag, double semitones) {
  if (std::fmod(semitones, kPitchClasses) == 0) return tag;
  const std::optional<Key> key = key_named(tag);
  if (!key || semitones != std::round(semitones)) return "";
  const Key heard = key->transposed(static_cast<int>(semitones));
  return std::isdigit(static_cast<unsigned char>(tag.front())) != 0 ? heard.camelot() : heard.short_name();
}

Arrangement arrangement_of_stems(const ExportJob& job) {
  Arrangement arrangement = job.arrangement;
  if (!job.excerpt || !arrangement.grid || arrangement.grid->empty()) return arrangement;
  const double start = static_cast<double>(job.excerpt->start) / job.stems.shape().rate;
  const bool has_beats = *(arrangement.grid->beats.end() - 2) >= start;
  arrangement.grid = has_beats ? shifted_by(*arrangement.grid, -start) : BeatGrid{};
  return arrangement;
}

}  // namespace unbraid
