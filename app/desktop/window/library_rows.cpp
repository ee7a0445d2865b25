#include "app/desktop/window/library_rows.h"

#include <QBuffer>
#include <QCoreApplication>
#include <QImageReader>
#include <QLocale>

#include "dsp/base/quantities.h"
#include "ui/text_format.h"

namespace unbraid {
namespace {

struct LibraryRows {
  Q_DECLARE_TR_FUNCTIONS(LibraryRows)
};

QString length_text(double seconds) {
  return seconds > 0 ? to_qt(clock_text(seconds)) : QString();
}

QString whereabouts(const LibrarySong& song, const QString& failure) {
  const QString path = short_path_text(song.file);
  return failure.isEmpty() ? path : sentence(failure);
}

/// Such as "D major (+2)".
QString performed_key_text(const PlannedSong& plan) {
  const double semitones = plan.project.arrangement.semitones;
  const QString shift =
      semitones == 0 ? QString() : (semitones > 0 ? "+" : "") + QLocale().toString(semitones, 'g', 3);
  if (!plan.song.key) return shift.isEmpty() ? shift : LibraryRows::tr("%1 st").arg(shift);
  const QString name = to_qt(plan.song.key->transposed(qRound(semitones)).name());
  return shift.isEmpty() ? name : QString("%1 (%2)").arg(name, shift);
}

/// The full mix first, and none twice.
std::vector<MixPreset> distinct_presets(const StemLayout& stems) {
  std::vector<MixPreset> presets{MixPreset{}};
  for (const MixPreset& preset : mix_presets(stems)) {
    if (std::ranges::count(presets, preset.strips, &MixPreset::strips) == 0) presets.push_back(preset);
  }
  return presets;
}

std::pair<QString, ThemeColour> entry_state(const PlannedSong& plan, const EntryStanding& standing) {
  if (plan.song.missing) return {LibraryRows::tr("File missing"), &Theme::error};
  if (!standing.failure.isEmpty()) return {LibraryRows::tr("Failed"), &Theme::error};
  if (plan.is_ready()) return {LibraryRows::tr("Ready"), &Theme::success};
  if (!standing.progress)
    return {plan.has_stems() ? LibraryRows::tr("Stems ready") : LibraryRows::tr("Waiting"), &Theme::text_dim};
  if (plan.has_stems()) return {LibraryRows::tr("Matching level"), &Theme::accent};
  return {LibraryRows::tr("Separating %1%").arg(static_cast<int>(*standing.progress * 100)), &Theme::accent};
}

}  // namespace

std::string make_thumbnail(const Cover& cover) {
  constexpr int kSide = 2 * kCoverSide;
  constexpr int kQuality = 85;
  QByteArray bytes = QByteArray::fromStdString(cover.bytes);
  QBuffer input(&bytes);
  QImageReader reader(&input);
  if (reader.format() != "jpeg" && reader.format() != "png") return {};
  const QSize scaled = reader.size().scaled(kSide, kSide, Qt::KeepAspectRatioByExpanding);
  reader.setScaledSize(scaled);
  const QImage picture = reader.read();
  if (picture.isNull()) return {};
  QBuffer output;
  picture.copy((scaled.width() - kSide) / 2, (scaled.height() - kSide) / 2, kSide, kSide)
      .save(&output, "JPEG", kQuality);
  return output.data().toStdString();
}

SongRow song_row(const LibrarySong& song, const std::string& usual_model) {
  SongRow shown{.title = to_qt(song.title),
                .album = to_qt(song.album),
                .artist = to_qt(song.artist),
                .length = length_text(song.seconds),
                .tooltip = whereabouts(song, to_qt(song.problem))};
  if (song.audio_track)
    shown.title = LibraryRows::tr("%1, track %2").arg(shown.title, QString::number(*song.audio_track + 1));
  if (song.bpm) shown.tempo = QLocale().toString(qRound(*song.bpm));
  if (song.key)
    shown.key = QString("%1  ·  %2").arg(to_qt(song.key->short_name()), to_qt(song.key->camelot()));
  if (song.missing || !song.problem.empty()) {
    shown.state = song.missing ? LibraryRows::tr("File missing") : LibraryRows::tr("Unreadable");
    shown.state_colour = &Theme::error;
  } else if (song.has_stems(usual_model)) {
    shown.state = LibraryRows::tr("Ready");
    shown.state_colour = &Theme::success;
  }
  return shown;
}

EntryRow entry_row(const PlannedSong& plan, const StemLayout& stems, const EntryStanding& standing) {
  const Arrangement& arrangement = plan.project.arrangement;
  const std::vector<MixPreset> presets = distinct_presets(stems);
  const auto preset = std::ranges::find(presets, arrangement.strips, &MixPreset::strips);
  QStringList details{performed_key_text(plan)};
  if (arrangement.speed != 1) details << LibraryRows::tr("%1% speed").arg(qRound(arrangement.speed * 100));
  details << (preset == presets.end() ? LibraryRows::tr("Custom mix") : preset_label(*preset));
  details.removeAll(QString());
  const auto [state, colour] = entry_state(plan, standing);
  return {.id = plan.entry.id,
          .title = to_qt(plan.song.title),
          .note = to_qt(plan.entry.note),
          .details = details.join("  ·  "),
          .length = length_text(plan.song.seconds / arrangement.speed),
          .state = state,
          .state_colour = colour,
          .tooltip = whereabouts(plan.song, standing.failure),
          .is_playing = standing.is_playing,
          .semitones = arrangement.semitones,
          .speed = arrangement.speed,
          .strips = arrangement.strips,
          .presets = presets,
          .differs_from_song = plan.entry.performance != Performance{}};
}

QString set_summary(const std::vector<PlannedSong>& plans) {
  if (plans.empty()) return {};
  double seconds = 0;
  for (const PlannedSong& plan : plans) seconds += plan.song.seconds / plan.project.arrangement.speed;
  const QString songs =
      plans.size() == 1 ? LibraryRows::tr("1 song") : LibraryRows::tr("%1 songs").arg(plans.size());
  return songs + "  ·  " + to_qt(clock_text(seconds));
}

}  // namespace unbraid
