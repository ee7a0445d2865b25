#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "app/engine/daw/session_format.h"
#include "dsp/io/audio_format.h"
#include "dsp/music/key.h"
#include "dsp/signal/stem_layout.h"

namespace unbraid {

/// What happens to samples beyond full scale, in a format that cannot hold them.
enum class ClipMode {
  rescale,  // every file gets the same gain, so the stems still fit together
  clamp,
  limit,  // they are turned down only around the peaks, as in playback; floats are too
};

constexpr double kQuietestLufs = -70;
constexpr double kLoudestLufs = -5;

/// The second file of a two-stem export.
enum class OtherMethod {
  add,    // no_<stem>: the sum of the other stems
  minus,  // minus_<stem>: the song less the stem
  none,
};

/// Which files to make of a song's stems, and in what form.
struct ExportOptions {
  AudioFormat format = AudioFormat::wav;
  std::optional<SampleDepth> depth;  // by default, the input's
  std::optional<int> bitrate;        // kbit/s
  int mp3_preset = Encoding{}.mp3_preset;
  ClipMode clip_mode = ClipMode::rescale;

  // At most one of these three is set, and none for NI Stems. With none, each leaf gets a file.
  std::vector<std::string> stems;  // just these
  std::string two_stems;           // this stem, and the rest together
  std::string mix_title;           // one file with all stems mixed, called this

  OtherMethod other_method = OtherMethod::add;
  /// See name_template.h. Empty: the usual names for what is exported.
  std::string name_template;
  /// If the input is a video, each file is one too.
  bool keep_video = false;
  /// WAV is the default, so it makes a video's audio lossless only if the user has named it.
  bool wav_was_named = false;
  /// See portable_names.h. It is also in effect wherever the file system needs it.
  bool portable_names = false;
  /// The usual names say so if the speed or the key has changed: "Song (Karaoke, -2 st)".
  bool names_show_change = false;

  // See music.h.
  bool tag_analysis = false;
  bool click = false;        // in a mix; stems get a click track
  bool click_track = false;  // a file of its own, even beside a mix
  int count_in_bars = 0;     // 0 leaves it to the arrangement
  std::optional<Key> target_key;
  std::optional<double> target_bpm;
  std::optional<double> loudness;  // LUFS, of the files played together
  std::set<SessionFormat> sessions;

  bool has_click_track() const { return click_track || (mix_title.empty() && (click || count_in_bars > 0)); }
  /// Whether the audio must wait in a scratch file until its level is known.
  bool may_change_level(const Encoding& encoding) const;

  /// Throws an Error of the kind `usage` for what no model could export.
  void validate() const;
  /// The template that is in effect.
  std::string_view template_text() const;
  /// The format, if the user has asked for lossless audio.
  std::optional<AudioFormat> lossless_format() const;
  /// For an input of the given depth.
  Encoding encoding(SampleDepth input_depth) const;

  bool operator==(const ExportOptions&) const = default;
};

/// A JSON object with a version, which every later release reads.
std::string to_json(const ExportOptions& options);
/// What the text leaves out keeps its default. Throws if it is not such an object.
ExportOptions export_options_from_json(std::string_view json);

/// One file of an export, or one stream of an NI Stems file.
struct Part {
  std::string name;            // for {stem}: "vocals", "no_vocals", "Karaoke"
  std::string title;           // added to the song's: "Vocals", "No Vocals"; empty for a whole NI Stems file
  Leaves stems;                // what it sums
  bool with_residual = false;  // it also takes what the stems lack of the song
  bool is_click = false;       // the click track, which comes last and has no stems
};

/// The files to make of a model's `stems`. Throws an Error of the kind `usage` if the options do not suit
/// them.
std::vector<Part> export_parts(const ExportOptions& options, const StemLayout& stems);

/// The five streams of an NI Stems file: the mix, and one for each role. Four stems that do not fall one to a
/// role, such as a drum kit's, get one each.
std::vector<Part> ni_stem_parts(const StemLayout& stems);

}  // namespace unbraid
