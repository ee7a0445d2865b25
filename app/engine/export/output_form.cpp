#include "app/engine/export/output_form.h"

#include <algorithm>
#include <cmath>

#include "app/engine/export/music.h"
#include "app/engine/export/name_template.h"
#include "app/engine/export/portable_names.h"
#include "app/engine/export/song_lyrics.h"
#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/io/ni_stems.h"
#include "dsp/os/file_status.h"
#include "dsp/render/metronome.h"

namespace unbraid {
namespace {

namespace fs = std::filesystem;

/// "3/12" as "03".
std::string position_in_set(std::string text, std::size_t digits) {
  text.resize(std::min(text.find('/'), text.size()));
  return std::string(digits - std::min(digits, text.size()), '0') + text;
}

void follow_speed(Tags& tags, const ExportOptions& options, double speed) {
  if (speed == 1 && !options.tag_analysis) return;
  const std::string tempo = tempo_tag_at(tags.text("BPM"), speed);
  tags.fields.erase("BPM");
  if (!tempo.empty()) tags.set("BPM", tempo);
}

void follow_pitch(Tags& tags, double semitones) {
  const std::string key = key_tag_at(tags.text("INITIALKEY"), semitones);
  tags.fields.erase("INITIALKEY");
  if (!key.empty()) tags.set("INITIALKEY", key);
}

NameValues name_values(const ExportOptions& options, const Origin& origin) {
  Tags tags{origin.tags.fields};
  follow_speed(tags, options, origin.speed);
  follow_pitch(tags, origin.semitones);
  const auto tag = [&](const char* name, const std::string& otherwise) {
    const std::string text = tags.text(name);
    return text.find_first_not_of(' ') == std::string::npos ? otherwise : text;
  };
  const std::string track = origin.track.empty() ? track_name(origin.file) : origin.track;
  const std::string extension = origin.file.extension().string();
  const std::string artist = tag("ARTIST", "Unknown Artist");
  return {{NameField::track, track},
          {NameField::trackext, extension.substr(extension.empty() ? 0 : 1)},
          {NameField::model, origin.model},
          {NameField::title, tag("TITLE", track)},
          {NameField::artist, artist},
          {NameField::album, tag("ALBUM", "Unknown Album")},
          {NameField::albumartist, tag("ALBUMARTIST", artist)},
          {NameField::number, position_in_set(tag("TRACKNUMBER", "0"), 2)},
          {NameField::disc, position_in_set(tag("DISCNUMBER", "1"), 1)},
          {NameField::year, tag("DATE", "0000").substr(0, 4)},
          {NameField::genre, tag("GENRE", "Unknown Genre")},
          {NameField::bpm, tag("BPM", "0")},
          {NameField::key, tag("INITIALKEY", "Unknown Key")}};
}

/// It goes with the name of a mix, and otherwise with the track's.
void show_change(const ExportOptions& options, const Origin& origin, NameValues& values,
                 std::vector<Part>& parts) {
  const std::string change = change_text(options, origin);
  if (!options.names_show_change || !options.name_template.empty() || change.empty()) return;
  if (options.mix_title.empty()) {
    values[NameField::track] += concat(" (", change, ')');
  } else {
    for (Part& part : parts) part.name += ", " + change;
  }
}

}  // namespace

OutputForm output_form(const ExportOptions& options, const Origin& origin) {
  OutputForm form{options.encoding(origin.format.depth), std::nullopt,
                  std::string(extension_of(options.format))};
  if (options.keep_video && origin.format.has_video) {
    form.picture = {origin.file, video_container_for(origin.file, origin.format, options.lossless_format()),
                    origin.format.track, origin.format.start_seconds};
    form.encoding.format = form.picture->container.audio;
    form.encoding.depth = nearest_depth(form.encoding.format, form.encoding.depth);
    form.extension = form.picture->container.extension;
  }
  return form;
}

Retiming retiming_of(const ExportJob& job) {
  const AudioShape shape = job.stems.shape();
  const FrameRange range = job.range.value_or(FrameRange{0, shape.frames});
  const Frame offset = job.excerpt ? job.excerpt->start : 0;
  const Frame song_frames = job.excerpt ? std::llround(job.origin.format.seconds * shape.rate) : shape.frames;
  Retiming retiming{.start = static_cast<double>(offset + range.start) / shape.rate,
                    .speed = job.arrangement.speed};
  if (offset + range.end < song_frames) retiming.end = static_cast<double>(offset + range.end) / shape.rate;
  if (!job.options.mix_title.empty() || job.options.has_click_track())
    retiming.lead =
        static_cast<double>(count_in_for(arrangement_of_stems(job), range.start, shape.rate).frames) /
        shape.rate;
  return retiming;
}

Tags shared_tags(const ExportJob& job, const OutputForm& form, int rate) {
  Tags tags = job.origin.tags;
  add_lyrics(tags, job.origin.file, job.arrangement.lyrics);
  const auto note = [&tags](const std::vector<std::string>& notices) {
    tags.notices.insert(tags.notices.end(), notices.begin(), notices.end());
  };
  // The chapters of these two count from the container's zero, and the others' from the first sample.
  const SourceFormat& source = job.origin.format;
  const double origin =
      source.container == "mov" || source.container == "matroska" ? source.start_seconds.value_or(0) : 0;
  for (Mark& mark : tags.marks) {
    mark.start = std::max(mark.start - origin, 0.0);
    if (mark.end) mark.end = std::max(*mark.end - origin, 0.0);
  }
  note(retime(tags, retiming_of(job), job.stems.shape().rate, rate));
  follow_speed(tags, job.options, job.arrangement.speed);
  if (std::fmod(job.arrangement.semitones, kPitchClasses) != 0 && tags.fields.contains("INITIALKEY")) {
    if (!job.options.tag_analysis) tags.fields.erase("INITIALKEY");
    follow_pitch(tags, job.arrangement.semitones);
    if (!tags.fields.contains("INITIALKEY"))
      tags.notices.emplace_back("the key was dropped from the tags, since the pitch has changed");
  }
  note(fit_tags(tags, form.encoding.format));
  return tags;
}

Tags tags_for(const Part& part, const ExportJob& job, Tags shared) {
  const Origin& origin = job.origin;
  if (origin.model.empty()) return shared;
  std::string title = shared.text("TITLE");
  if (title.empty()) title = printable(track_name(origin.file));
  std::vector remarks{part.title, change_text(job.arrangement.speed, job.arrangement.semitones)};
  std::erase(remarks, "");
  shared.set("TITLE", remarks.empty() ? title : concat(title, " (", join(remarks, ", "), ")"));
  shared.set(kModelTag, origin.model);
  shared.set("ENCODEDBY", concat("Unbraid (", origin.model, ")"));  // the same, where players show it
  return shared;
}

std::vector<fs::path> export_names(const ExportOptions& options, const StemLayout& stems,
                                   const Origin& origin, int number) {
  std::vector<Part> parts = export_parts(options, stems);
  const NameTemplate pattern = parse_name_template(options.template_text());
  NameValues values = name_values(options, origin);
  show_change(options, origin, values, parts);
  const auto name_of_file = [&](const std::string& stem, std::string_view extension) {
    values[NameField::stem] = stem;
    values[NameField::ext] = extension;
    fs::path path;
    for (const fs::path& piece : pattern.expand(values, number))
      path /= options.portable_names ? fs::path(portable_name(piece.string())) : piece;
    return path;
  };
  const std::string audio_extension = output_form(options, origin).extension;
  std::vector<fs::path> names;
  names.reserve(parts.size() + options.sessions.size());
  for (const Part& part : parts) names.push_back(name_of_file(part.name, audio_extension));
  for (const SessionFormat format : options.sessions) {
    const std::string beside_stems = format == SessionFormat::midi ? "tempo" : "session";
    const std::string_view extension = kSessionExtensions[static_cast<int>(format)];
    fs::path name = name_of_file(options.mix_title.empty() ? beside_stems : parts.front().name, extension);
    if (name.extension() != concat('.', extension))
      name.replace_extension(extension);  // the template has no {ext}
    names.push_back(std::move(name));
  }
  return names;
}

std::vector<fs::path> unused_export_paths(const fs::path& folder, const ExportOptions& options,
                                          const StemLayout& stems, const Origin& origin) {
  const auto is_taken = [](const fs::path& path) {
    std::error_code unknown;
    return fs::exists(fs::symlink_status(path, unknown));
  };
  const bool portable = options.portable_names || needs_portable_names(folder);
  PortablePaths portable_paths;
  for (int number = 1;; ++number) {
    std::vector<fs::path> paths = export_names(options, stems, origin, number);
    for (fs::path& path : paths) path = portable ? portable_paths.resolve(folder, path) : folder / path;
    if (std::ranges::none_of(paths, is_taken)) return paths;
  }
}

std::int64_t estimated_export_bytes(const ExportOptions& options, const StemLayout& stems,
                                    const Origin& origin, double seconds) {
  const OutputForm form = output_form(options, origin);
  const int rate = nearest_rate(form.encoding.format, origin.format.rate);
  std::int64_t bytes = estimated_bytes(
      form.encoding, {rate, std::min(origin.format.channels, 2), std::llround(seconds * rate)});
  if (form.encoding.format == AudioFormat::aiff && bytes > kMaxAiffAudioBytes) {
    throw file_error(origin.file, "AIFF cannot hold more than 4 GiB; use WAV or FLAC");
  }
  if (form.picture) {
    std::error_code unknown;
    const std::uintmax_t video = fs::file_size(origin.file, unknown);
    if (!unknown) bytes += static_cast<std::int64_t>(video);
  }
  return bytes * std::ssize(export_parts(options, stems));
}

}  // namespace unbraid
