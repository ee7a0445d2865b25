// The menus of MainWindow.

#include <QMenuBar>
#include <QStackedWidget>

#include "app/desktop/window/dialogs.h"
#include "app/desktop/window/keys_dialog.h"
#include "app/desktop/window/library_controller.h"
#include "app/desktop/window/main_window.h"
#include "app/desktop/window/model_menu.h"
#include "app/desktop/window/practice.h"
#include "ui/beat_bar.h"
#include "ui/editor_view.h"
#include "ui/text_format.h"
#include "ui/welcome_view.h"

namespace unbraid {

void MainWindow::make_file_menu() {
  QMenu* const file = menuBar()->addMenu(tr("&File"));
  file->addAction(tr("&Open…"), QKeySequence::Open, &documents_, &Documents::browse);
  recent_menu_ = file->addMenu(tr("Open &Recent"));
  recent_menu_->setEnabled(false);
  file->addAction(tr("Open the &Demo Clip"), &documents_, &Documents::open_demo);
  choose_track_ = file->addAction(tr("Choose an Audio &Track…"), &documents_, &Documents::choose_track);
  choose_track_->setEnabled(false);
  file->addAction(tr("Add Songs to the &Library…"), this, [this] {
    show_page(Page::library);
    library_->browse_files();
  });
  file->addAction(tr("Add Files to the &Batch…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, this, [this] {
    show_page(Page::batch);
    batch_.browse_files();
  });
  file->addSeparator();
  song_actions_ << file->addAction(tr("&Save Project"), QKeySequence::Save, &documents_, &Documents::save)
                << file->addAction(tr("Save Project &As…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, &documents_,
                                   &Documents::save_as)
                << export_;
  file->addAction(export_);
  file->addSeparator();
  song_actions_ << file->addAction(tr("&Close"), Qt::CTRL | Qt::Key_W, &documents_, &Documents::close);
  file->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
}

void MainWindow::make_menus() {
  make_file_menu();
  const EditorActions& actions = editor_->commands();
  QMenu* const edit = menuBar()->addMenu(tr("&Edit"));
  undo_ = edit->addAction({}, QKeySequence(QKeySequence::Undo), &session_, &Session::undo);
  redo_ = edit->addAction(QString(), &session_, &Session::redo);
  redo_->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
  edit->addSeparator();
  edit->addActions({actions.select_all, actions.select_from, actions.select_to, actions.deselect});
  edit->addSeparator();
  actions.add_selection_commands(*edit);
  edit->addSeparator();
  song_actions_ << edit->addAction(tr("Start A&fresh"), &documents_, &Documents::start_afresh);
  edit->addAction(tr("&Preferences…"), Qt::CTRL | Qt::Key_Comma, this, &MainWindow::show_preferences);

  QMenu* const view = menuBar()->addMenu(tr("&View"));
  view->addAction(tr("&Library"), Qt::CTRL | Qt::Key_L, this, [this] { show_page(Page::library); });
  for (const auto& [page, name] :
       {std::pair{Page::editor, tr("&Editor")}, {Page::batch, tr("&Batch")}, {Page::models, tr("&Models")}})
    view->addAction(name, Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + static_cast<int>(page)), this,
                    [this, chosen = page] { show_page(chosen); });
  view->addSeparator();
  view->addActions({actions.zoom_in, actions.zoom_out, actions.zoom_selection, actions.zoom_fit});
  view->addSeparator();
  view->addActions({actions.spectrogram, actions.zoom_in_frequency, actions.zoom_out_frequency});
  view->addSeparator();
  view->addActions({actions.taller, actions.shorter, actions.even_heights, actions.repairs});

  QMenu* const playback = menuBar()->addMenu(tr("&Playback"));
  playback->addActions({actions.play, actions.rewind, actions.loop, actions.original});
  playback->addSeparator();
  playback->addActions({library_->set_player().previous(), library_->set_player().next()});
  playback->addSeparator();
  playback->addActions({actions.mute, actions.solo});
  playback->addSeparator();
  playback->addMenu(practice_->comparison.menu());
  playback->addAction(practice_->comparison.switch_action());
  playback->addSeparator();
  practice_->remote.add_commands_to(*playback);

  menuBar()->addMenu(&editor_->beat_bar().menu());
  QMenu* const practice = menuBar()->addMenu(tr("P&ractice"));
  practice_->sections.add_commands_to(*practice);
  practice->addSeparator();
  practice_->lyrics.add_commands_to(*practice);

  menuBar()->addMenu(&splits_.menu());
  menuBar()->addMenu(&editor_->singer_menu());
  QMenu* const help = menuBar()->addMenu(tr("&Help"));
  help->addAction(tr("&Keys"), Qt::Key_F1, this, [this] { show_keys(*this); });
  help->addAction(tr("&About Unbraid"), this, [this] { show_about(this); });
}

void MainWindow::fill_model_menu() {
  QMenu& menu = header_->model_menu();
  menu.clear();
  if (!session_.song()) return;
  offer_models(menu, services_, session_.song()->shape().seconds(), session_.track()->model().name,
               [this](const QString& name) {
                 services_.store.is_installed(name.toStdString()) ? models_.choose(name)
                                                                  : models_.download(name);
               });
  menu.addSeparator();
  menu.addMenu(practice_->comparison.menu());
  menu.addAction(tr("More Models…"), this, [this] { show_page(Page::models); });
}

void MainWindow::show_document_state() {
  const QString name = documents_.name().replace("[*]", "[*][*]");
  setWindowTitle(name.isEmpty() ? "Unbraid[*]" : tr("%1[*] – Unbraid").arg(name));
  setWindowModified(documents_.is_modified());
  for (QAction* const action : song_actions_) action->setEnabled(session_.song() && !opening_);
  choose_track_->setEnabled(session_.song() && !opening_ &&
                            session_.song()->decoded.format.tracks.size() > 1);
  editor_->singer_menu().menuAction()->setEnabled(
      pages_->currentWidget() == editor_ && session_.track() &&
      !session_.track()->layout().leaves_with(Role::vocals).empty());
  splits_.menu().menuAction()->setEnabled(pages_->currentWidget() == editor_ && session_.track());
  const auto show_step = [this](QAction* action, const QString& verb, const std::string& step) {
    action->setEnabled(!step.empty() && pages_->currentWidget() == editor_);
    action->setText(verb.arg(to_qt(step).replace('&', "&&")).trimmed());
  };
  show_step(undo_, tr("&Undo %1"), session_.history().undo_name());
  show_step(redo_, tr("&Redo %1"), session_.history().redo_name());

  const QStringList& recent = services_.preferences.recent;
  if (std::exchange(shown_recent_, recent) == recent) return;
  welcome_->set_recent(recent);
  recent_menu_->clear();
  recent_menu_->setEnabled(!recent.isEmpty());
  for (const QString& file : recent)
    recent_menu_->addAction(short_path_text(to_path(file)).replace('&', "&&"), this,
                            [this, file] { documents_.open(to_path(file)); });
}

}  // namespace unbraid
