#include "ui/models_view.h"

#include "ui/controls.h"
#include "ui/text_format.h"
#include "ui/theme.h"

namespace unbraid {
namespace {

QWidget* make_figure(const QString& caption, QWidget* value, int width) {
  value->setFixedHeight(22);
  QWidget* const figure =
      make_panel(nullptr, column({make_label(caption, "caption"), row({value, Stretch{}})}, 2));
  figure->setFixedWidth(width);
  return figure;
}

}  // namespace

ModelsView::ModelsView() {
  QPushButton* const add = make_button(tr("Add from file…"), nullptr, symbol("add"));
  connect(add, &QPushButton::clicked, this, &ModelsView::add_requested);
  cards_ = column({}, 10);
  QLabel* const about = make_label(
      tr("Scores are the publishers' own: mean SDR on the MUSDB18 test set. Higher is cleaner."), "dim");
  QWidget* const middle = make_panel(
      nullptr, column({row({column({make_label(tr("Models"), "heading"), about}, 4), Stretch{}, add}), cards_,
                       Stretch{}},
                      16, {0, 24, 0, 24}));
  middle->setFixedWidth(1000);
  setLayout(column({make_scrolling(row({Stretch{}, middle, Stretch{}}))}));
}

void ModelsView::set_cards(const std::vector<ModelCard>& cards) {
  clear_layout(cards_);
  downloads_.clear();
  for (const ModelCard& card : cards) cards_->addWidget(make_card(card));
}

void ModelsView::set_progress(const QString& name, double fraction) {
  if (QProgressBar* const bar = downloads_.value(name)) bar->setValue(qRound(fraction * kProgressSteps));
}

QWidget* ModelsView::make_card(const ModelCard& card) {
  const QString unknown = "–";
  QWidget* time = nullptr;
  if (card.installed && !card.song_seconds && !card.measuring) {
    QPushButton* const measure = make_button(tr("Measure"), "compact");
    measure->setAccessibleName(tr("Measure %1").arg(card.name));
    connect(measure, &QPushButton::clicked, this, [this, name = card.name] { emit measure_requested(name); });
    time = measure;
  } else {
    time = make_label(card.measuring      ? tr("Measuring…")
                      : card.song_seconds ? duration_text(*card.song_seconds)
                                          : unknown);
  }
  QBoxLayout* const figures = row(
      {make_figure(tr("SIZE"), make_label(card.bytes > 0 ? bytes_text(card.bytes) : unknown), 90),
       make_figure(tr("SCORE"), make_label(card.sdr ? tr("%L1 dB").arg(*card.sdr, 0, 'f', 2) : unknown), 90),
       make_figure(tr("A 4-MINUTE SONG HERE"), time, 170),
       make_figure(tr("LICENCE"), new ElidedLabel(card.licence.isEmpty() ? unknown : card.licence), 420),
       Stretch{}});
  auto* const name = new ElidedLabel(card.name, "heading");
  QBoxLayout* const line =
      row({column({row({name, 4, new ElidedLabel(card.description, "dim"), Stretch{}}), figures}, 10),
           make_card_buttons(card)},
          12, {20, 14, 16, 12});
  line->setStretch(0, 1);
  return make_panel("card", line);
}

QLayout* ModelsView::make_card_buttons(const ModelCard& card) {
  QBoxLayout* const buttons = row({}, 6);
  const auto add = [&](QPushButton* button, const QString& name, void (ModelsView::*signal)(const QString&)) {
    button->setAccessibleName(name);
    connect(button, &QPushButton::clicked, this,
            [this, signal, model = card.name] { (this->*signal)(model); });
    buttons->addWidget(button);
  };
  if (card.downloading) {
    QProgressBar* const bar = downloads_[card.name] = make_progress(tr("Downloading %1").arg(card.name));
    bar->setFixedWidth(120);
    buttons->addWidget(bar);
    add(make_tool("close", tr("Cancel")), tr("Cancel %1").arg(card.name), &ModelsView::download_cancelled);
  } else if (!card.installed) {
    add(make_button(tr("Download"), nullptr, symbol("download")), tr("Download %1").arg(card.name),
        &ModelsView::download_requested);
  } else {
    if (card.removable)
      add(make_tool("remove", tr("Remove")), tr("Remove %1").arg(card.name), &ModelsView::remove_requested);
    if (card.chosen) buttons->addLayout(row({make_label(tr("In use"), "good")}, 0, {8, 0, 12, 0}));
    if (!card.chosen)
      add(make_button(tr("Use"), "primary"), tr("Use %1").arg(card.name), &ModelsView::chosen);
  }
  return buttons;
}

}  // namespace unbraid
