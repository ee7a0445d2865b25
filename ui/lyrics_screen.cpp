#include "ui/lyrics_screen.h"

#include <QGuiApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QScreen>
#include <cmath>

namespace unbraid {
namespace {

constexpr QRgb kStageBackground = 0xff07080c;
constexpr QRgb kSungColour = 0xffffd15c;
constexpr QRgb kComingColour = 0xffe9ebf1;
constexpr QRgb kFaintColour = 0xff7b8294;
constexpr QRgb kGrooveColour = 0xff22252e;
constexpr int kCountdownSeconds = 4;

/// As large as fits, up to `pixels`.
void draw_fitted(QPainter& painter, const QString& text, const QRect& room, int pixels,
                 const QColor& colour) {
  constexpr int kSmallest = 10;
  constexpr int kFlags = int{Qt::AlignCenter} | int{Qt::TextWordWrap};
  QFont font = painter.font();
  font.setWeight(QFont::Bold);
  for (;; pixels = pixels * 9 / 10) {
    font.setPixelSize(std::max(pixels, kSmallest));
    const QSize needed = QFontMetrics(font).boundingRect(room, kFlags, text).size();
    if (pixels <= kSmallest || (needed.width() <= room.width() && needed.height() <= room.height())) break;
  }
  painter.setFont(font);
  painter.setPen(colour);
  painter.drawText(room, kFlags, text);
}

}  // namespace

LyricsScreen::LyricsScreen() {
  setWindowTitle(tr("Lyrics"));
  setAccessibleName(tr("Lyrics screen"));
  setAttribute(Qt::WA_OpaquePaintEvent);
  setAttribute(Qt::WA_QuitOnClose, false);
  resize(960, 540);
}

void LyricsScreen::open_beside(const QWidget& window) {
  QScreen* display = window.screen();
  for (QScreen* const other : QGuiApplication::screens()) {
    if (other != window.screen()) display = other;
  }
  setAttribute(Qt::WA_ShowWithoutActivating, display != window.screen());
  setScreen(display);
  move(display->geometry().center() - rect().center());
  setCursor(Qt::BlankCursor);
  showFullScreen();
}

void LyricsScreen::set_song(const QString& title, std::vector<Cue> lines, const QString& note) {
  if (title == title_ && lines == lines_ && note == note_) return;
  title_ = title;
  lines_ = std::move(lines);
  note_ = note;
  moment_ = {};
  setAccessibleDescription({});
  update();
}

void LyricsScreen::set_place(const QString& singer, const QString& coming) {
  singer_ = singer;
  coming_ = coming;
  update();
}

void LyricsScreen::show_position(Frame position, double frames_per_second) {
  const auto line =
      std::ranges::upper_bound(lines_, position, {}, [](const Cue& cue) { return cue.range.end; });
  Moment next{.line = static_cast<int>(line - lines_.begin())};
  if (line != lines_.end()) {
    const auto since_start = static_cast<double>(position - line->range.start);
    const Frame rest_start = line == lines_.begin() ? 0 : std::prev(line)->range.end;
    const bool long_rest = static_cast<double>(line->range.start - rest_start) > 2 * frames_per_second;
    const double wait = std::ceil(-since_start / frames_per_second);
    next.singing = since_start >= 0;
    if (next.singing)
      next.progress =
          qRound(progress_bar().width() * since_start / static_cast<double>(line->range.length()));
    if (!next.singing && long_rest && wait <= kCountdownSeconds) next.countdown = static_cast<int>(wait);
  }
  const Moment before = std::exchange(moment_, next);
  if (before == next) return;
  if (before.singing && next.singing && before.line == next.line) return update(progress_bar());
  setAccessibleDescription(next.singing ? line->label : QString());
  update();
}

QRect LyricsScreen::band(double top, double share) const {
  return {width() / 20, qRound(height() * top), width() * 9 / 10, qRound(height() * share)};
}

QRect LyricsScreen::progress_bar() const {
  return band(0.595, 0.008).adjusted(width() / 4, 0, -width() / 4, 0);
}

void LyricsScreen::draw_line(QPainter& painter, int index, const QRect& room, const QColor& colour) const {
  if (index < 0 || index >= std::ssize(lines_)) return;
  draw_fitted(painter, lines_[index].label, room, height() / (index == moment_.line ? 10 : 16), colour);
}

void LyricsScreen::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), kStageBackground);
  draw_fitted(painter, coming_, band(0.945, 0.05), height() / 34, kFaintColour);
  const bool is_introduction = moment_.line == 0 && !moment_.singing;
  if (is_introduction) draw_fitted(painter, singer_, band(0.1, 0.13), height() / 10, kSungColour);
  if (lines_.empty()) {
    draw_fitted(painter, title_, band(0.33, 0.25), height() / 11, kComingColour);
    draw_fitted(painter, note_, band(0.6, 0.1), height() / 30, kFaintColour);
    return;
  }
  const QString heading = is_introduction || singer_.isEmpty() ? title_ : singer_ + "  ·  " + title_;
  draw_fitted(painter, heading, band(0.03, 0.06), height() / 30, kFaintColour);
  if (moment_.countdown == 0) draw_line(painter, moment_.line - 1, band(0.15, 0.16), kFaintColour);
  draw_line(painter, moment_.line, band(0.32, 0.27), moment_.singing ? kSungColour : kComingColour);
  draw_line(painter, moment_.line + 1, band(0.63, 0.16), kComingColour);
  draw_line(painter, moment_.line + 2, band(0.79, 0.15), kFaintColour);
  if (moment_.singing) {
    const QRect bar = progress_bar();
    painter.fillRect(bar, kGrooveColour);
    painter.fillRect(bar.left(), bar.top(), moment_.progress, bar.height(), kSungColour);
  }
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  const double radius = height() / 70.0;
  for (int dot = 0; dot < kCountdownSeconds && moment_.countdown > 0; ++dot) {
    painter.setBrush(QColor(dot < moment_.countdown ? kSungColour : kGrooveColour));
    const double x = width() / 2.0 + (dot - (kCountdownSeconds - 1) / 2.0) * 4 * radius;
    painter.drawEllipse(QPointF(x, height() * 0.26), radius, radius);
  }
}

void LyricsScreen::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  if (key == Qt::Key_Space) emit play_toggled();
  if (key == Qt::Key_Left || key == Qt::Key_Right) emit skip_requested(key == Qt::Key_Left ? -1 : 1);
  if (key == Qt::Key_Escape || key == Qt::Key_F11) close();
}

void LyricsScreen::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
  setCursor(isFullScreen() ? Qt::ArrowCursor : Qt::BlankCursor);
  isFullScreen() ? showNormal() : showFullScreen();
}

void LyricsScreen::closeEvent(QCloseEvent* /*event*/) {
  emit closed();
}

}  // namespace unbraid
