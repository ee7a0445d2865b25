#include "ui/models_view.h"

#include "ui/controls.h"
#include "ui/text_format.h"
#include "ui/theme.h"

namespace unbraid {
namespace {

constexpr const char* kUnknown = "–";

QWidget* make_figure(const QString& caption, QWidget* value, int width) {
  value->setMinimumHeight(22);
  QWidget* const figure = make_panel(nullptr, column({make_label(caption, "caption"), value, Stretch{}}, 2));
  figure->setFixedWidth(width);
  return figure;
}

}  // namespace

ModelsView::ModelsView() {
  QPushButton* const add = make_button(tr("Add from file…"), nullptr, symbol("add"));
  connect(add, &QPushButton::clicked, this, &ModelsView::add_requested);
  QPushButton* const search = make_button(tr("Add from UVR and Demucs"), nullptr, symbol("folder"));
  search->setToolTip(tr("Adds the models that UVR, audio-separator and Demucs keep on this computer"));
  connect(search, &QPushButton::clicked, this, &ModelsView::search_requested);
  cards_ = column({}, 10);
  QLabel* const about = make_label(
      tr("Pick a job, or one network. Scores are the publishers' own SDR, and higher is cleaner."), "dim");
  QWidget* const middle = make_panel(
      nullptr, column({row({column({make_label(tr("Models"), "heading"), about}, 4), Stretch{}, search, add}),
                       cards_, Stretch{}},
                      16, {0, 24, 0, 24}));
  middle->setFixedWidth(1000);
  setLayout(column({make_scrolling(row({Stretch{}, middle, Stretch{}}))}));
}

void ModelsView::set_cards(const std::vector<ModelCard>& cards) {
  clear_layout(cards_);
  downloads_.clear();
  for (const auto& [caption, recipes] : {std::pair{tr("JOBS AND RECIPES"), true}, {tr("NETWORKS"), false}}) {
    if (std::ranges::count(cards, recipes, &ModelCard::is_recipe) == 0) continue;
    cards_->addWidget(make_label(caption, "caption"));
    for (const ModelCard& card : cards) {
      if (card.is_recipe == recipes) cards_->addWidget(make_card(card));
    }
  }
}

void ModelsView::set_progress(const QString& name, double fraction) {
  if (QProgressBar* const bar = downloads_.value(name)) bar->setValue(qRound(fraction * kProgressSteps));
}

QWidget* ModelsView::make_time(const ModelCard& card) {
  if (card.measuring) return make_label(tr("Measuring…"));
  const QString time = card.song_seconds ? duration_text(*card.song_seconds) : kUnknown;
  QBoxLayout* const line =
      row({make_label(card.song_seconds && !card.measured ? tr("About %1").arg(time) : time)});
  if (card.usable && card.installed && !card.measured) {
    QPushButton* const measure = make_button(tr("Measure"), "compact");
    measure->setAccessibleName(tr("Measure %1").arg(card.name));
    connect(measure, &QPushButton::clicked, this, [this, name = card.name] { emit measure_requested(name); });
    line->addWidget(measure);
  }
  line->addStretch();
  return make_panel(nullptr, line);
}

QWidget* ModelsView::make_card(const ModelCard& card) {
  const auto elided = [](const QString& text, const char* role = nullptr) {
    auto* const label = new ElidedLabel(text.isEmpty() ? kUnknown : text, role);
    label->setToolTip(plain_tooltip(text));
    return label;
  };
  QBoxLayout* const figures = row(
      {make_figure(tr("GIVES"), make_paragraph(card.gives, nullptr), 220),
       make_figure(card.installed ? tr("SIZE") : tr("DOWNLOAD"),
                   make_label(card.bytes > 0 ? bytes_text(card.bytes) : kUnknown), 80),
       make_figure(tr("SCORE"), make_label(card.sdr ? tr("%L1 dB").arg(*card.sdr, 0, 'f', 2) : kUnknown), 70),
       make_figure(tr("A 4-MINUTE SONG HERE"), make_time(card), 180),
       make_figure(tr("LICENCE"), make_paragraph(card.licence.isEmpty() ? kUnknown : card.licence, nullptr),
                   170),
       Stretch{}});
  QBoxLayout* const about = column(
      {row({new ElidedLabel(card.name, "heading"), 4, elided(card.description, "dim"), Stretch{}}), figures},
      10);
  if (card.checking || !card.check.isEmpty())
    about->addWidget(card.checking ? elided(tr("Checking…"), "dim")
                                   : elided(card.check, card.failed_check ? "error" : "dim"));
  QBoxLayout* const line = row({about, make_card_buttons(card)}, 12, {20, 14, 16, 12});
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
  } else if (!card.usable) {
    add(make_tool("remove", tr("Remove")), tr("Remove %1").arg(card.name), &ModelsView::remove_requested);
  } else if (!card.installed) {
    add(make_button(tr("Download"), nullptr, symbol("download")), tr("Download %1").arg(card.name),
        &ModelsView::download_requested);
  } else {
    if (!card.checking)
      add(make_tool("done", tr("Check that it separates")), tr("Check %1").arg(card.name),
          &ModelsView::check_requested);
    if (card.removable)
      add(make_tool("remove", tr("Remove")), tr("Remove %1").arg(card.name), &ModelsView::remove_requested);
    if (card.chosen) buttons->addLayout(row({make_label(tr("In use"), "good")}, 0, {8, 0, 12, 0}));
    if (!card.chosen)
      add(make_button(tr("Use"), "primary"), tr("Use %1").arg(card.name), &ModelsView::chosen);
  }
  return buttons;
}

}  // namespace unbraid
