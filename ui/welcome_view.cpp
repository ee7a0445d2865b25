#include "ui/welcome_view.h"

#include <QFileInfo>

#include "ui/controls.h"
#include "ui/drop_zone.h"
#include "ui/text_format.h"
#include "ui/theme.h"

namespace unbraid {

WelcomeView::WelcomeView() {
  QPushButton* const open = make_button(tr("Open a song…"), "primary");
  QPushButton* const demo = make_button(tr("Try the demo clip"), nullptr, symbol("play"));
  QPushButton* const library = make_button(tr("Make a set list"));
  auto* const zone = new DropZone(
      tr("Drop a song here"),
      tr("Hear its drums, bass, vocals and the rest in seconds. Any audio or video file will do."),
      row({open, demo, library}, 10));
  offer_text_ = make_paragraph();
  download_ = make_button({}, nullptr, symbol("download"));
  QPushButton* const decline = make_tool("close", tr("Not now"), "small");
  QBoxLayout* const offer =
      row({column({make_label(tr("Get cleaner stems"), "strong"), offer_text_}, 2), 8, download_, decline}, 8,
          {18, 12, 12, 12});
  offer->setStretch(0, 1);
  offer_ = make_panel("card", offer);
  offer_->hide();
  recent_ = column({}, 0);
  QWidget* const middle =
      make_panel(nullptr, column({Stretch{}, zone, offer_, recent_, Stretch{}}, 16, {0, 16, 0, 16}));
  middle->setFixedWidth(zone->width());
  setLayout(column({make_scrolling(row({Stretch{}, middle, Stretch{}}))}));

  connect(open, &QPushButton::clicked, this, &WelcomeView::open_requested);
  connect(demo, &QPushButton::clicked, this, &WelcomeView::demo_requested);
  connect(library, &QPushButton::clicked, this, &WelcomeView::library_requested);
  connect(download_, &QPushButton::clicked, this, &WelcomeView::offer_accepted);
  connect(decline, &QPushButton::clicked, this, &WelcomeView::offer_declined);
}

void WelcomeView::set_recent(const QStringList& paths) {
  constexpr int kShown = 5;
  clear_layout(recent_);
  if (paths.isEmpty()) return;
  recent_->addLayout(row({make_label(tr("RECENT"), "caption")}, 0, {13, 4, 0, 6}));
  for (const QString& path : paths.mid(0, kShown)) {
    const QFileInfo file(path);
    QPushButton* const button = make_button({}, "row", symbol("waveform", &Theme::text_dim));
    button->setAccessibleName(file.fileName());
    button->setToolTip(plain_tooltip(path));
    auto* const folder = new ElidedLabel(short_path_text(to_path(file.path())), "dim");
    folder->setMinimumWidth(std::min(folder->sizeHint().width(), 100));
    folder->setMaximumWidth(260);
    button->setLayout(row({new ElidedLabel(file.fileName()), Stretch{}, folder}, 16, {40, 0, 13, 0}));
    connect(button, &QPushButton::clicked, this, [this, path] { emit recent_chosen(path); });
    recent_->addWidget(button);
  }
}

void WelcomeView::offer_model(const QString& name, const QString& size) {
  offer_->setVisible(!name.isEmpty());
  offer_text_->setText(tr("%1 is slower than the built-in model, and better.").arg(name));
  download_->setText(' ' + tr("Download, %1").arg(size));
  download_->setAccessibleName(tr("Download %1").arg(name));
}

OpeningView::OpeningView()
    : name_(new ElidedLabel({}, "heading")), progress_(make_progress(tr("Opening"))), play_(make_button({})) {
  name_->setAlignment(Qt::AlignCenter);
  QPushButton* const cancel = make_button(tr("Cancel"));
  connect(cancel, &QPushButton::clicked, this, &OpeningView::cancelled);
  connect(play_, &QPushButton::clicked, this, &OpeningView::play_toggled);
  QWidget* const middle = make_panel(
      nullptr,
      column({Stretch{}, name_, progress_, row({Stretch{}, play_, cancel, Stretch{}}, 10), Stretch{}}, 20));
  play_->hide();
  middle->setFixedWidth(440);
  setLayout(row({Stretch{}, middle, Stretch{}}));
}

void OpeningView::show_playback(bool audible, bool playing) {
  play_->setText(playing ? tr("Pause") : tr("Play"));
  play_->setAccessibleName(play_->text());
  play_->setShortcut(Qt::Key_Space);
  play_->setVisible(audible);
}

void OpeningView::show_progress(const QString& name, double fraction) {
  name_->setText(tr("Opening %1").arg(name));
  progress_->setValue(qRound(fraction * kProgressSteps));
}

}  // namespace unbraid
