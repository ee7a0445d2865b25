#include "ui/chord_lane.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>
#include <algorithm>
#include <cmath>

#include "ui/text_format.h"
#include "ui/theme.h"

namespace unbraid {
namespace {

constexpr double kChordNameMargin = 4;  // pixels

/// By the root, round the circle of fifths, so that a song's pattern shows where no name fits.
QColor chord_colour(const Chord& chord) {
  constexpr int kFifth = 7;
  const float hue = static_cast<float>(pitch_class(chord.root * kFifth)) / kPitchClasses;
  return blend(theme().panel, QColor::fromHslF(hue, 0.6F, 0.55F), 0.24);
}

}  // namespace

ChordLane::ChordLane(Timeline& timeline) : timeline_(timeline) {
  setAccessibleName(tr("Chord lane"));
  setFixedHeight(20);
  setAttribute(Qt::WA_OpaquePaintEvent);
  connect(&timeline, &Timeline::view_changed, this, qOverload<>(&QWidget::update));
  connect(&timeline, &Timeline::playhead_moved, this, [this](Frame from, Frame to) {
    if (span_at(from) != span_at(to)) update();
  });
}

void ChordLane::set_chords(std::vector<ChordSpan> chords, std::optional<Key> key) {
  if (chords == chords_ && key == key_) return;
  chords_ = std::move(chords);
  key_ = key;
  update();
}

const ChordSpan* ChordLane::span_at(Frame frame) const {
  const auto end_of = [this](const ChordSpan& span) { return timeline_.frame_of(span.end); };
  const auto found = std::ranges::upper_bound(chords_, frame, {}, end_of);
  return found != chords_.end() && timeline_.frame_of(found->start) <= frame ? &*found : nullptr;
}

QString ChordLane::name_at(Frame frame) const {
  const ChordSpan* const span = span_at(frame);
  return span != nullptr ? to_qt(span->chord.name(key_)) : QString();
}

QRectF ChordLane::rect_of(const ChordSpan& span) const {
  const auto x_of = [this](double seconds) {
    return std::floor(std::clamp<double>(timeline_.view().x_of(timeline_.frame_of(seconds)), 0, width()));
  };
  return {QPointF(x_of(span.start), 0), QPointF(x_of(span.end), height() - 1)};
}

void ChordLane::draw_name(QPainter& painter, const ChordSpan& span, const QRectF& area) const {
  const QString name = to_qt(span.chord.name(key_));
  const Chord& chord = span.chord;
  const bool is_minor = chord.kind == ChordKind::minor || chord.kind == ChordKind::minor7;
  const Chord triad{chord.root, is_minor ? ChordKind::minor : ChordKind::major, chord.root};
  // With no room for its "m", a minor chord has its root in lower case, as in a harmonic analysis.
  const QString root = to_qt(Chord{chord.root, ChordKind::major, chord.root}.name(key_));
  for (const QString& text :
       {name, name.section('/', 0, 0), to_qt(triad.name(key_)), is_minor ? root.toLower() : root}) {
    const double spare = area.width() - 1 - painter.fontMetrics().horizontalAdvance(text);
    if (spare < 0) continue;
    painter.drawText(area.adjusted(std::min(kChordNameMargin, spare / 2), 0, 0, 0), Qt::AlignVCenter, text);
    return;
  }
}

void ChordLane::paintEvent(QPaintEvent* /*event*/) {
  constexpr double kNarrowestNamed = 10;  // pixels
  QPainter painter(this);
  QFont small = font();
  small.setPixelSize(12);
  small.setWeight(QFont::DemiBold);
  painter.setFont(small);
  painter.fillRect(rect(), theme().panel);
  const ChordSpan* const current = span_at(timeline_.playhead());
  for (const ChordSpan& span : chords_) {
    const QRectF area = rect_of(span);
    if (area.isEmpty()) continue;
    const bool named = area.width() >= kNarrowestNamed;
    painter.fillRect(area.adjusted(0, 0, named ? -1 : 0, 0),
                     &span == current ? theme().accent : chord_colour(span.chord));
    painter.setPen(&span == current ? theme().on_accent : theme().text);
    if (named) draw_name(painter, span, area);
  }
  painter.fillRect(0, height() - 1, width(), 1, theme().border);
}

bool ChordLane::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto* const help = static_cast<QHelpEvent*>(event);
  QToolTip::showText(help->globalPos(), name_at(timeline_.view().frame_at(help->x())), this);
  return true;
}

void ChordLane::wheelEvent(QWheelEvent* event) {
  timeline_.turn_wheel(*event);
}

void ChordLane::mouseReleaseEvent(QMouseEvent* event) {
  const ChordSpan* const span = span_at(timeline_.view().frame_at(event->position().x()));
  if (span != nullptr && event->button() == Qt::LeftButton)
    emit timeline_.seek_requested(timeline_.frame_of(span->start));
}

}  // namespace unbraid
