#include "ui/song_browser.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPainter>
#include <QPainterPath>
#include <QShortcut>
#include <QStackedWidget>

#include "ui/controls.h"
#include "ui/drop_zone.h"

namespace unbraid {
namespace {

QString song_cell_text(const SongRow& song, int column) {
  return std::array{song.title, song.artist, song.tempo, song.key, song.length, song.state}[column];
}

void paint_cover(QPainter& painter, const QRect& square, const QPixmap& cover) {
  QPainterPath rounded;
  rounded.addRoundedRect(square, 4, 4);
  painter.save();
  painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
  painter.fillPath(rounded, theme().control);
  if (cover.isNull()) {
    symbol("waveform", &Theme::text_disabled).paint(&painter, square.adjusted(9, 9, -9, -9));
  } else {
    painter.setClipPath(rounded, Qt::IntersectClip);
    painter.drawPixmap(square, cover);
  }
  painter.restore();
}

void paint_song_cell(QPainter& painter, const QRect& cell, const SongRow& song, int column) {
  if (column != SongBrowser::title) {
    const ThemeColour colour = column == SongBrowser::stems    ? song.state_colour
                               : column == SongBrowser::artist ? &Theme::text
                                                               : &Theme::text_dim;
    return draw_cell_text(painter, cell, song_cell_text(song, column), colour);
  }
  paint_cover(painter, {cell.left(), cell.center().y() - kCoverSide / 2 + 1, kCoverSide, kCoverSide},
              song.cover);
  const QRect lines = cell.adjusted(kCoverSide + 12, 6, 0, -6);
  const int half = song.album.isEmpty() ? 0 : lines.height() / 2;
  draw_cell_text(painter, lines.adjusted(0, 0, 0, -half), song.title,
                 song.is_open ? &Theme::accent : &Theme::text);
  draw_cell_text(painter, lines.adjusted(0, half, 0, 0), song.album, &Theme::text_dim, 11);
}

}  // namespace

SongBrowser::SongBrowser(const std::function<SongRow(IdList::Id)>& row_of)
    : list_(new IdList(
          tr("Songs"),
          {.headers = {tr("TITLE"), tr("ARTIST"), tr("BPM"), tr("KEY"), tr("TIME"), tr("STEMS")},
           .height = 48,
           .text = [row_of](IdList::Id song, int column) { return song_cell_text(row_of(song), column); },
           .tooltip = [row_of](IdList::Id song) { return row_of(song).tooltip; },
           .paint = [row_of](QPainter& painter, QRect cell, IdList::Id song,
                             int column) { paint_song_cell(painter, cell, row_of(song), column); }})),
      search_(new QLineEdit),
      pages_(new QStackedWidget),
      count_(make_label({}, "dim")),
      activity_(new ElidedLabel({}, "dim")),
      pause_(make_button(tr("Pause"), "compact")) {
  lay_out_columns();
  list_->set_placeholder(tr("No song matches."));
  connect(list_, &IdList::opened, this, &SongBrowser::open_requested);
  connect(pause_, &QPushButton::clicked, this, &SongBrowser::pause_toggled);

  auto* const zone =
      new DropZone(tr("Drop songs or folders"),
                   tr("Each song remembers its mix, key, speed and loops. Your files stay where they are."),
                   make_add_buttons("primary"));
  QWidget* const foot =
      make_panel("bar-below", row({count_, Stretch{}, activity_, pause_}, 12, {16, 0, 12, 0}));
  foot->setFixedHeight(52);
  pages_->addWidget(make_panel(nullptr, column({Stretch{}, row({Stretch{}, zone, Stretch{}}), Stretch{}})));
  pages_->addWidget(make_panel(nullptr, column({make_toolbar(), list_, foot}, 0)));
  setLayout(column({pages_}));
  setFocusProxy(list_);
  show_activity({}, false);
}

void SongBrowser::lay_out_columns() {
  QHeaderView& header = *list_->header();
  header.setStretchLastSection(false);
  header.setSectionResizeMode(QHeaderView::Stretch);
  for (const auto& [fixed, width] : {std::pair{tempo, 80}, {key, 104}, {length, 84}, {stems, 104}}) {
    header.setSectionResizeMode(fixed, QHeaderView::Fixed);
    header.resizeSection(fixed, width);
  }
  header.setSectionsClickable(true);
  header.setSortIndicator(artist, Qt::AscendingOrder);
  connect(&header, &QHeaderView::sortIndicatorChanged, this, &SongBrowser::query_changed);
}

QLayout* SongBrowser::make_add_buttons(const char* first_role) {
  QPushButton* const files = make_button(tr("Add songs…"), first_role);
  QPushButton* const folder = make_button(tr("Add a folder…"));
  connect(files, &QPushButton::clicked, this, &SongBrowser::add_files_requested);
  connect(folder, &QPushButton::clicked, this, &SongBrowser::add_folder_requested);
  return row({files, folder});
}

QWidget* SongBrowser::make_toolbar() {
  search_->setAccessibleName(tr("Search"));
  search_->setPlaceholderText(tr("Search titles, artists and albums"));
  search_->setClearButtonEnabled(true);
  search_->setMaxLength(200);
  search_->setMinimumWidth(120);
  search_->setMaximumWidth(300);
  search_->installEventFilter(this);
  connect(search_, &QLineEdit::textChanged, this, &SongBrowser::query_changed);
  connect(new QShortcut(QKeySequence::Find, search_), &QShortcut::activated, this, [this] {
    search_->setFocus();
    search_->selectAll();
  });

  const auto add = [this](const QString& text, const QList<QKeySequence>& keys, const char* symbol_name,
                          auto act) {
    QAction* const action = list_->add_command(text, keys, symbol_name);
    connect(action, &QAction::triggered, this, act);
    return action;
  };
  add(tr("Open in the Editor"), {}, nullptr, [this] { emit open_requested(list_->selected().front()); });
  QAction* const to_set = add(tr("Add to the Set List"), {Qt::CTRL | Qt::Key_Return}, "add",
                              [this] { emit set_requested(list_->selected()); });
  to_set->setIconText(tr("Add to set"));
  add(tr("Add to the Batch"), {}, nullptr, [this] { emit batch_requested(list_->selected()); });
  add(tr("Show in Folder"), {}, nullptr, [this] { emit reveal_requested(list_->selected().front()); });
  add(tr("Remove from the Library…"), {Qt::Key_Delete}, nullptr,
      [this] { emit remove_requested(list_->selected()); });

  QBoxLayout* const line =
      row({search_, make_add_buttons(nullptr), Stretch{}, make_action_button(to_set, "plain")}, 8,
          {16, 0, 12, 0});
  line->setStretch(0, 100);
  QWidget* const panel = make_panel("bar-above", line);
  panel->setFixedHeight(52);
  return panel;
}

bool SongBrowser::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() != QEvent::KeyPress) return false;
  const int pressed = static_cast<QKeyEvent*>(event)->key();
  if (pressed == Qt::Key_Escape) search_->clear();
  const bool goes_to_songs = pressed == Qt::Key_Down || pressed == Qt::Key_Return || pressed == Qt::Key_Enter;
  if (!goes_to_songs || list_->ids().empty()) return false;
  list_->select({list_->ids().front()});
  list_->setFocus();
  return true;
}

QString SongBrowser::search_text() const {
  return search_->text();
}

SongBrowser::Column SongBrowser::sort_column() const {
  return static_cast<Column>(list_->header()->sortIndicatorSection());
}

bool SongBrowser::sorts_descending() const {
  return list_->header()->sortIndicatorOrder() == Qt::DescendingOrder;
}

void SongBrowser::show_songs(IdList::Ids songs, std::int64_t total) {
  const QString all = total == 1 ? tr("1 song") : tr("%L1 songs").arg(total);
  count_->setText(std::ssize(songs) == total ? all : tr("%L1 of %2").arg(songs.size()).arg(all));
  list_->set_ids(std::move(songs));
  const bool are_the_first = total > 0 && pages_->currentIndex() == 0;
  pages_->setCurrentIndex(total == 0 ? 0 : 1);
  if (are_the_first) list_->setFocus();
}

void SongBrowser::show_activity(const QString& text, bool paused) {
  activity_->setText(text);
  pause_->setVisible(!text.isEmpty());
  pause_->setText(paused ? tr("Resume") : tr("Pause"));
  pause_->setAccessibleName(paused ? tr("Resume the background work") : tr("Pause the background work"));
}

}  // namespace unbraid
