#include "ui/singer_lane.h"

#include <QMouseEvent>
#include <QPainter>

#include "ui/controls.h"
#include "ui/lane_header.h"
#include "ui/text_format.h"
#include "ui/theme.h"

namespace unbraid {
namespace {

constexpr int kSingerRowHeight = 28;
/// As many as fit. The menu has the rest.
constexpr int kSingerSwitches = 4;

}  // namespace

SingerLane::SingerLane(Timeline& timeline, SingerMenu& menu) : timeline_(timeline), menu_(menu) {
  setAccessibleName(tr("Singer lane"));
  setAccessibleDescription(tr("The left and right arrows select a turn, and the menu key changes it."));
  setFocusPolicy(Qt::StrongFocus);
  setFixedHeight(kSingerRowHeight);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  const auto repaint = [this] { update(); };
  connect(&timeline, &Timeline::changed, this, repaint);
  connect(&timeline, &Timeline::playhead_moved, this, repaint);
  connect(&menu, &SingerMenu::singers_changed, this, repaint);
}

std::optional<Turn> SingerLane::turn_at(Frame frame) const {
  for (const Turn& turn : menu_.singers().turns) {
    if (turn.range.contains(frame)) return turn;
  }
  return std::nullopt;
}

void SingerLane::select(const Turn& turn) {
  timeline_.select(Selection{timeline_.stems().heads_of(Role::vocals).front(), turn.range});
}

void SingerLane::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  QFont small = font();
  small.setPixelSize(11);
  painter.setFont(small);
  painter.fillRect(rect(), theme().lane);
  painter.fillRect(0, height() - 1, width(), 1, theme().border);
  if (menu_.singers().turns.empty()) {
    painter.setPen(theme().text_dim);
    painter.drawText(rect().adjusted(10, 0, 0, 0), Qt::AlignVCenter,
                     tr("Find who sings when, to mute or export one half of a duet"));
  }
  small.setWeight(QFont::DemiBold);
  painter.setFont(small);
  for (const Turn& turn : menu_.singers().turns) {
    if (turn.range.overlaps(timeline_.view().visible())) draw_turn(painter, turn);
  }
  timeline_.draw_playhead(painter, timeline_.view().x_of(timeline_.playhead()), height());
}

void SingerLane::draw_turn(QPainter& painter, const Turn& turn) const {
  const auto x_of = [this](Frame frame) {
    return std::clamp(timeline_.view().x_of(frame), -8.0, width() + 8.0);
  };
  const QRectF area(QPointF(x_of(turn.range.start) + 0.5, 4.5),
                    QPointF(x_of(turn.range.end) - 0.5, height() - 5.5));
  const Singer& singer = menu_.singers().people[turn.singer];
  const QColor colour = singer.mute ? theme().text_disabled : singer_colour(turn.singer);
  const bool selected = timeline_.selection() && timeline_.selection()->range == turn.range;
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(selected ? theme().text : blend(theme().lane, colour, 0.7));
  painter.setBrush(blend(theme().lane, colour, singer.mute ? 0.12 : 0.28));
  painter.drawRoundedRect(area, 4, 4);
  const QRectF room = (area & QRectF(rect())).adjusted(6, 0, -4, 0);
  const QString name = singer.mute ? tr("%1 (muted)").arg(to_qt(singer.name)) : to_qt(singer.name);
  painter.setPen(singer.mute ? theme().text_dim : theme().text);
  const QString shown =
      painter.fontMetrics().elidedText(name, Qt::ElideRight, static_cast<int>(room.width()));
  if (shown == name || shown.size() > 1) painter.drawText(room, Qt::AlignVCenter | Qt::TextSingleLine, shown);
  painter.restore();
}

void SingerLane::focusInEvent(QFocusEvent* /*event*/) {
  emit focused();
}

void SingerLane::wheelEvent(QWheelEvent* event) {
  timeline_.turn_wheel(*event);
}

void SingerLane::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return;
  const std::optional<Turn> turn = turn_at(timeline_.view().frame_at(event->position().x()));
  turn ? select(*turn) : timeline_.select({});
}

void SingerLane::mouseDoubleClickEvent(QMouseEvent* event) {
  if (const auto turn = turn_at(timeline_.view().frame_at(event->position().x())))
    emit menu_.rename_requested(turn->singer);
}

void SingerLane::keyPressEvent(QKeyEvent* event) {
  if (event->key() != Qt::Key_Left && event->key() != Qt::Key_Right) return event->ignore();
  const bool onward = event->key() == Qt::Key_Right;
  const Frame from = timeline_.selection() ? timeline_.selection()->range.start : timeline_.playhead() - 1;
  std::optional<Turn> next;
  for (const Turn& turn : menu_.singers().turns) {
    if (onward ? !next && turn.range.start > from : turn.range.start < from) next = turn;
  }
  if (!next) return;
  select(*next);
  timeline_.reveal(next->range.start);
}

void SingerLane::contextMenuEvent(QContextMenuEvent* event) {
  const std::optional<Selection> selection = timeline_.selection();
  const bool by_key = event->reason() == QContextMenuEvent::Keyboard && selection;
  const Frame frame = by_key ? selection->range.start : timeline_.view().frame_at(event->x());
  const std::optional<Turn> turn = turn_at(frame);
  if (!turn) return menu_.popup(event->globalPos());
  if (!selection || !selection->range.contains(frame)) select(*turn);
  QMenu own(window());  // the lane may be replaced while it is up
  menu_.add_singer_commands(own, turn->singer);
  own.addSeparator();
  menu_.add_selection_commands(own);
  connect(&menu_, &SingerMenu::singers_changed, &own, &QMenu::close);
  own.exec(event->globalPos());
}

SingerHeader::SingerHeader(SingerMenu& menu) : menu_(menu), find_(make_button(tr("Find"), "compact")) {
  setFixedSize(kLaneHeaderWidth, kSingerRowHeight);
  find_->setAccessibleName(tr("Find singers"));
  connect(find_, &QPushButton::clicked, this, [this] { emit menu_.find_requested(0); });
  QBoxLayout* const line = row({make_label(tr("SINGERS"), "caption"), Stretch{}, find_}, 4, {16, 0, 10, 1});
  for (int singer = 0; singer < kSingerSwitches; ++singer) {
    switches_ << make_button(QString::number(singer + 1), "singer");
    switches_.last()->setCheckable(true);
    connect(switches_.last(), &QPushButton::clicked, this, [this, singer] { menu_.toggle_mute(singer); });
    line->addWidget(switches_.last());
  }
  QPushButton* const more = make_tool("more", tr("Singer menu"), "small");
  connect(more, &QPushButton::clicked, this,
          [this, more] { menu_.popup(more->mapToGlobal(more->rect().bottomLeft())); });
  line->addWidget(more);
  setLayout(line);
  connect(&menu, &SingerMenu::singers_changed, this, &SingerHeader::show_singers);
  show_singers();
}

void SingerHeader::show_singers() {
  const std::vector<Singer>& people = menu_.singers().people;
  find_->setVisible(people.empty());
  for (int singer = 0; singer < kSingerSwitches; ++singer) {
    QPushButton* const button = switches_[singer];
    button->setVisible(singer < std::ssize(people));
    if (singer >= std::ssize(people)) continue;
    const QString title = tr("Mute %1").arg(to_qt(people[singer].name));
    button->setAccessibleName(title);
    button->setToolTip(plain_tooltip(title));
    button->setIcon(colour_dot(people[singer].mute ? theme().on_accent : singer_colour(singer)));
    button->setChecked(people[singer].mute);
  }
}

void SingerHeader::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), theme().panel);
  painter.fillRect(0, 0, 4, height(), blend(theme().panel, singer_colour(0), 0.5));
  painter.fillRect(0, height() - 1, width(), 1, theme().border);
  painter.fillRect(width() - 1, 0, 1, height(), theme().border);
}

}  // namespace unbraid
