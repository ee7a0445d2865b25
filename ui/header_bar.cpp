#include "ui/header_bar.h"

#include <QButtonGroup>
#include <QMenu>

#include "ui/controls.h"
#include "ui/text_format.h"
#include "ui/theme.h"

namespace unbraid {

HeaderBar::HeaderBar(QAction* export_song) : tabs_(new QButtonGroup(this)) {
  set_role(this, "bar-above");
  setFixedHeight(48);
  QBoxLayout* const tabs = row({Stretch{}}, 2);
  for (const auto& [page, name] : {std::pair{Page::library, tr("Library")},
                                   {Page::editor, tr("Editor")},
                                   {Page::batch, tr("Batch")},
                                   {Page::models, tr("Models")}}) {
    QPushButton* const tab = make_button(name, "tab");
    tab->setCheckable(true);
    tabs_->addButton(tab, static_cast<int>(page));
    tabs->insertWidget(tabs->count() - 1, tab);
  }
  QWidget* const tab_panel = make_panel(nullptr, tabs);
  tab_panel->setMinimumWidth(240);
  connect(tabs_, &QButtonGroup::idClicked, this, [this](int id) { emit page_chosen(static_cast<Page>(id)); });

  title_ = new ElidedLabel({}, "strong");
  details_ = make_label({}, "dim");
  status_ = make_label();
  progress_ = make_progress(tr("Separation"));
  progress_->setFixedWidth(96);
  model_ = make_button({}, "menu");
  model_->setAccessibleName(tr("Model"));
  model_->setFixedWidth(180);
  model_->setMenu(new QMenu(model_));
  QPushButton* const export_button = make_action_button(export_song, "primary");
  export_button->setIcon(symbol("export", &Theme::on_accent));
  song_tools_ =
      make_panel(nullptr, row({details_, Stretch{}, status_, progress_, 4, model_, export_button}, 10));
  QBoxLayout* const line = row({tab_panel, 12, title_, 2, song_tools_, Stretch{}}, 8, {16, 0, 16, 0});
  line->setStretchFactor(song_tools_, 1000);
  setLayout(line);
}

void HeaderBar::show_page(Page page, bool with_song) {
  tabs_->button(static_cast<int>(page))->setChecked(true);
  title_->setVisible(with_song);
  song_tools_->setVisible(with_song && page == Page::editor);
}

void HeaderBar::set_song(const QString& title, const QString& details) {
  title_->setText(title);
  details_->setText(details);
}

void HeaderBar::set_status(const QString& text, double fraction, const char* role) {
  status_->setText(text);
  set_role(status_, role);
  progress_->setVisible(fraction < 1);
  progress_->setValue(qRound(fraction * kProgressSteps));
}

void HeaderBar::set_model(const QString& title, const QString& name) {
  const QString text = tr("Model: %1").arg(title);
  model_->setText(fontMetrics().elidedText(text, Qt::ElideRight, model_->width() - 40).replace('&', "&&"));
  model_->setToolTip(plain_tooltip(tr("The model that separates this song: %1").arg(name)));
}

QMenu& HeaderBar::model_menu() {
  return *model_->menu();
}

void HeaderBar::set_waiting_files(int count) {
  tabs_->button(static_cast<int>(Page::batch))
      ->setText(count > 0 ? tr("Batch · %L1").arg(count) : tr("Batch"));
}

}  // namespace unbraid
