#include "ui/lane_view.h"

#include <QPaintEvent>
#include <QPainter>
#include <cmath>

#include "ui/lane_painter.h"
#include "ui/text_format.h"
#include "ui/theme.h"

namespace unbraid {
namespace {

QFont lane_font(QFont font) {
  font.setPixelSize(10);
  font.setWeight(QFont::DemiBold);
  return font;
}

/// A word on a small plate, if it fits in `room`.
void draw_tag(QPainter& painter, const QRectF& room, const QString& text, const QColor& colour) {
  const QRectF plate(room.left() + 6, room.top() + 5, painter.fontMetrics().horizontalAdvance(text) + 12, 16);
  if (plate.right() + 6 > room.right()) return;
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(with_alpha(blend(theme().lane, colour, 0.16), 0.92));
  painter.drawRoundedRect(plate, 4, 4);
  painter.setPen(colour);
  painter.drawText(plate, Qt::AlignCenter, text);
  painter.restore();
}

}  // namespace

LaneView::LaneView(Timeline& timeline, LaneSource source) : timeline_(timeline), source_(std::move(source)) {
  setAccessibleName(tr("%1 lane").arg(stem_label(source_.stem)));
  setAccessibleDescription(tr("The arrow keys move the playhead, and select while Shift is held."));
  setFocusPolicy(Qt::StrongFocus);
  setAttribute(Qt::WA_OpaquePaintEvent);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  setMouseTracking(true);
  connect(&timeline, &Timeline::changed, this, qOverload<>(&QWidget::update));
  connect(&timeline, &Timeline::playhead_moved, this, [this](Frame from, Frame to) {
    for (const Frame frame : {from, to})
      update(rect_of({frame, frame}).toAlignedRect().adjusted(-1, 0, 2, 0));
  });
}

void LaneView::set_spectral(bool spectral) {
  spectral_ = spectral;
  update();
}

void LaneView::show_frequencies(FrequencyView frequencies) {
  frequencies_ = frequencies;
  drawn_ = {};
  update();
}

void LaneView::show_band(Band band) {
  const double low = frequency_scale().height_of(band.low_hz);
  const double high = frequency_scale().height_of(band.high_hz);
  show_frequencies(FrequencyView::around((low + high) / 2, 1.5 * (high - low)));
}

double LaneView::y_of(double hertz) const {
  return height() * (1 - frequencies_.in_view(frequency_scale().height_of(hertz)));
}

double LaneView::hertz_at(double y) const {
  return std::round(frequency_scale().hertz_at(frequencies_.on_scale(1 - y / height())));
}

void LaneView::set_heard(bool heard) {
  if (std::exchange(heard_, heard) != heard) update();
}

void LaneView::set_edits(std::vector<Edit> edits) {
  std::erase_if(edits, [this](const Edit& edit) {
    const StemLayout& stems = timeline_.stems();
    return !stems.overlap(edit.selection.stem, source_.stem) &&
           (edit.kind != Edit::Kind::move || !stems.overlap(edit.target, source_.stem));
  });
  if (edits == edits_) return;
  edits_ = std::move(edits);
  update();
}

Viewport LaneView::device_view() const {
  return timeline_.view().resized(std::ceil(timeline_.view().width() * devicePixelRatio()));
}

void LaneView::poll() {
  if (source_.pictures->revision() != drawn_revision_) update();
}

QColor LaneView::colour() const {
  return theme().stem(timeline_.stems(), source_.stem);
}

QRectF LaneView::rect_of(FrameRange range, const std::optional<Band>& band) const {
  // Far off the screen, a position would overflow the painter's integers.
  const auto x_of = [this](Frame frame) {
    return std::clamp(std::floor(timeline_.view().x_of(frame)), -20.0, width() + 20.0);
  };
  const bool boxed = band && spectral_;
  return {QPointF(x_of(range.start), boxed ? std::round(y_of(band->high_hz)) : 0),
          QPointF(x_of(range.end), boxed ? std::round(y_of(band->low_hz)) : height())};
}

const Selection* LaneView::own_selection() const {
  const auto& selection = timeline_.selection();
  return selection && (selection->stem == source_.stem || selection->stem.empty()) ? &*selection : nullptr;
}

void LaneView::resizeEvent(QResizeEvent* /*event*/) {
  timeline_.set_view(timeline_.view().resized(width()));
}

void LaneView::paintEvent(QPaintEvent* event) {
  QPainter painter(this);
  painter.setFont(lane_font(font()));
  // Newer pictures wait for a repaint of the whole lane, or the playhead would leave a trail of them.
  if (event->region() == QRegion(rect()) && source_.pictures->revision() != drawn_revision_) drawn_ = {};
  draw_sound(painter);
  timeline_.draw_bar_lines(painter, height());
  if (const auto& loop = timeline_.loop(); loop && timeline_.looping()) {
    const QRectF looped = rect_of(*loop);
    for (const double x : {looped.left(), looped.right()})
      painter.fillRect(QRectF(x, 0, 1, height()), with_alpha(theme().accent, 0.7));
  }
  if (!source_.stem.empty()) draw_unfinished(painter);
  if (spectral_) draw_frequencies(painter);
  draw_edits(painter);
  draw_selection(painter);
  painter.fillRect(0, height() - 1, width(), 1, theme().border);
  timeline_.draw_playhead(painter, timeline_.view().x_of(timeline_.playhead()), height());
}

void LaneView::draw_sound(QPainter& painter) {
  const QColor sound = heard_ ? colour() : blend(theme().lane, blend(colour(), theme().mix, 0.7), 0.42);
  const Viewport view = device_view();
  const auto rows = static_cast<int>(std::ceil(height() * devicePixelRatio()));
  if (const std::tuple wanted{view, rows, sound.rgb(), spectral_}; wanted != drawn_) {
    drawn_ = wanted;
    drawn_revision_ = source_.pictures->revision();
    const QSize size(static_cast<int>(view.width()), rows);
    if (image_.size() != size) image_ = QImage(size, QImage::Format_RGB32);
    image_.setDevicePixelRatio(devicePixelRatio());
    if (spectral_) {
      paint_spectrogram(image_, *source_.pictures, source_.index, view, frequencies_,
                        {theme().lane, sound, heard_ ? theme().playhead : sound});
    } else {
      const QColor background = blend(theme().lane, sound, source_.stem.empty() ? 0 : 0.045);
      paint_waveform(image_, *source_.pictures, source_.index, view, {background, sound},
                     !source_.stem.empty());
    }
  }
  painter.drawImage(0, 0, image_);
}

void LaneView::draw_unfinished(QPainter& painter) const {
  for (const auto& [range, previewed] : timeline_.unfinished()) {
    const QRectF area = rect_of(range) & QRectF(rect());
    if (area.isEmpty()) continue;
    painter.fillRect(area,
                     previewed ? with_alpha(theme().lane, 0.42) : blend(theme().lane, theme().panel, 0.55));
    draw_tag(painter, area, previewed ? tr("Preview") : tr("Not separated yet"),
             previewed ? theme().warning : theme().text_dim);
  }
}

void LaneView::draw_frequencies(QPainter& painter) const {
  double below = height() + 12;
  const std::vector<int> coarse{100, 300, 1000, 3000, 10000};
  const std::vector<int> fine{50,   100,  150,  200,  300,  400,  500,   700,   1000,
                              1500, 2000, 3000, 4000, 5000, 7000, 10000, 15000, 20000};
  for (const int hertz : frequencies_ == FrequencyView{} ? coarse : fine) {
    const double y = y_of(hertz);
    if (y < 9 || below - y < 21) continue;
    below = y;
    const QString text = hertz < 1000 ? tr("%1 Hz").arg(hertz) : tr("%L1 kHz").arg(hertz / 1000.0);
    const double text_width = painter.fontMetrics().horizontalAdvance(text) + 8;
    const QRectF plate(width() - text_width - 5, std::round(y) - 7, text_width, 14);
    painter.fillRect(plate, with_alpha(theme().lane, 0.72));
    painter.fillRect(QRectF(width() - 5, std::round(y), 5, 1), theme().text_dim);
    painter.setPen(theme().text_dim);
    painter.drawText(plate, Qt::AlignCenter, text);
  }
}

void LaneView::draw_edits(QPainter& painter) const {
  for (const Edit& edit : edits_) {
    if (!edit.selection.range.overlaps(timeline_.view().visible())) continue;
    const QRectF area = rect_of(edit.selection.range, edit.selection.band);
    // A move shows in each of its two lanes in the colour of the other.
    const StemLayout& stems = timeline_.stems();
    const std::string& other =
        stems.overlap(edit.selection.stem, source_.stem) ? edit.target : edit.selection.stem;
    const QColor own = edit.kind == Edit::Kind::move ? theme().stem(stems, other) : theme().text_dim;
    const QColor mark = edit.bypassed ? blend(theme().lane, own, 0.35) : own;
    painter.fillRect(QRectF(area.left(), height() - 4, std::max(area.width(), 2.0), 3), mark);
    if (!spectral_ || !edit.selection.band) continue;
    painter.setPen(QPen(with_alpha(mark, 0.8), 0, Qt::DotLine));
    painter.drawRect(area);
  }
}

void LaneView::draw_selection(QPainter& painter) const {
  const Selection* const selection = own_selection();
  if (selection == nullptr) return;
  const QRectF area = rect_of(selection->range, selection->band);
  const QColor edge = with_alpha(theme().text, 0.85);
  painter.fillRect(area, with_alpha(theme().text, theme().dark ? 0.14 : 0.1));
  for (const double x : {area.left(), area.right()})
    painter.fillRect(QRectF(x, area.top(), 1, area.height()), edge);
  if (!selection->band || !spectral_) return;
  for (const double y : {area.top(), area.bottom() - 1})
    painter.fillRect(QRectF(area.left(), y, area.width(), 1), edge);
  for (const QPointF corner : {area.topLeft(), area.topRight(), area.bottomLeft(), area.bottomRight()})
    painter.fillRect(QRectF(corner.x() - 2, corner.y() - 2.5, 5, 5), theme().text);
}

}  // namespace unbraid
