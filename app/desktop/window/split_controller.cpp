#include "app/desktop/window/split_controller.h"

#include <QLocale>

#include "app/desktop/window/dialogs.h"
#include "ui/editor_view.h"
#include "ui/notice_area.h"
#include "ui/text_format.h"

namespace unbraid {
namespace {

QString menu_text(QString text) {
  return text.replace('&', "&&");
}

}  // namespace

SplitController::SplitController(Services& services, Session& session, ModelsController& models,
                                 EditorView& view, NoticeArea& notices)
    : services_(services),
      session_(session),
      models_(models),
      view_(view),
      notices_(notices),
      menu_(new QMenu(tr("S&tems"), &view)) {
  connect(menu_, &QMenu::aboutToShow, this, [this] {
    menu_->clear();
    fill(*menu_, view_.current_stem());
  });
  connect(&view, &EditorView::menu_opening, this, [this](QMenu* menu, const std::string& stem) {
    menu->addSeparator();
    fill(*menu, stem);
  });
  connect(&view, &EditorView::split_clicked, this, &SplitController::split_at_once);
  connect(&session, &Session::track_changed, this, &SplitController::show_hints);
  connect(&models, &ModelsController::list_changed, this, &SplitController::find_jobs);
  find_jobs();
}

Combination SplitController::current() const {
  const std::string& name = session_.track()->model().name;
  return services_.store.combination(name).value_or(Combination{.models = {name}});
}

void SplitController::find_jobs() {
  jobs_.clear();
  for (const ModelListing& listing : services_.store.list()) {
    // One that cannot be planned has no size, and the list of models says why.
    if (!listing.is_recipe || listing.published.bytes == 0) continue;
    for (const StagePlan& stage : services_.store.plan(listing.name).stages) {
      QStringList parts;
      for (const StageOutput& output : stage.outputs) parts << stem_label(output.id).toLower();
      const Job job{stage.input, listing.name, QLocale().createSeparatedList(parts)};
      const auto is_same = [&job](const Job& other) {
        return other.stem == job.stem && other.parts == job.parts;
      };
      if (!job.stem.empty() && std::ranges::none_of(jobs_, is_same)) jobs_.push_back(job);
    }
  }
  show_hints();
}

const SplitController::Job* SplitController::job_for(const std::string& stem) const {
  const auto found =
      std::ranges::find_if(jobs_, [&stem](const Job& job) { return is_same_stem(job.stem, stem); });
  return found == jobs_.end() ? nullptr : &*found;
}

void SplitController::show_hints() {
  if (!session_.track()) return;
  for (const std::string& stem : session_.track()->layout().leaf_ids()) {
    const Job* const job = job_for(stem);
    view_.set_split_hint(stem, job != nullptr ? tr("Split into %1").arg(job->parts) : QString());
  }
}

void SplitController::split_at_once(const std::string& stem, QPoint position) {
  if (const Job* const job = job_for(stem)) return use(split(stem, job->model));
  QMenu menu(&view_);
  add_models(menu, [this, stem](const std::string& model) { return split(stem, model); });
  menu.exec(position);
}

void SplitController::fill(QMenu& menu, const std::string& stem) {
  if (!session_.track()) return;
  const QString name = menu_text(stem_label(stem));
  if (session_.track()->layout().is_parent(stem)) {
    QAction* const join =
        menu.addAction(tr("Join %1 Again").arg(name), this, [this, stem] { use(joined(stem)); });
    join->setEnabled(joined(stem) != current());
  } else if (!stem.empty()) {
    for (const Job& job : jobs_) {
      if (!is_same_stem(job.stem, stem)) continue;
      menu.addAction(tr("Split %1 into %2").arg(name, menu_text(job.parts)), this,
                     [this, stem, model = job.model] { use(split(stem, model)); });
    }
    add_models(*menu.addMenu(tr("Split %1 With").arg(name)),
               [this, stem](const std::string& model) { return split(stem, model); });
  }
  add_models(*menu.addMenu(tr("Average the Model With")), [this](const std::string& model) {
    Combination next = current();
    next.models.push_back(model);
    return next;
  });
  menu.addAction(tr("Save as a Recipe…"), this, &SplitController::save)
      ->setEnabled(!current().is_one_model());
}

void SplitController::add_models(QMenu& menu, const std::function<Combination(const std::string&)>& with) {
  for (const QString& model : services_.installed_models())
    menu.addAction(menu_text(model), this, [this, with, model] { use(with(model.toStdString())); });
}

Combination SplitController::split(const std::string& stem, const std::string& model) const {
  Combination next = current();
  next.splits.push_back({stem, model});
  return next;
}

Combination SplitController::joined(const std::string& stem) const {
  const StemLayout& layout = session_.track()->layout();
  Combination next = current();
  const auto is_its_own = [&stem](const Split& split) { return is_same_stem(split.stem, stem); };
  if (std::ranges::none_of(next.splits, is_its_own)) return next;  // a saved recipe splits it
  std::erase_if(next.splits, [&](const Split& split) {
    return std::ranges::count(layout.path_to(split.stem), layout.find(stem)) > 0;
  });
  return next;
}

void SplitController::use(const Combination& combination) {
  const std::string name = combination.name();
  try {
    services_.store.plan(name);
  } catch (const Error& error) {
    return notices_.post("document", {Notice::Kind::error, sentence(error.what())});
  }
  if (services_.store.is_installed(name)) return emit chosen(name);
  models_.fetch(to_qt(name), [this, name, song = std::weak_ptr(session_.song())] {
    if (session_.song() && song.lock() == session_.song()) emit chosen(name);
  });
}

void SplitController::save() {
  const QString name = ask_for_text(&view_, tr("Save as a Recipe"), tr("Name"), {}).trimmed();
  if (name.isEmpty()) return;
  if (services_.store.has_file(name.toStdString()) &&
      ask(&view_, tr("Replace %1?").arg(name), tr("Projects that were made with it will get other stems."),
          {tr("Cancel"), tr("Replace")}) == 0) {
    return;
  }
  try {
    services_.store.save(name.toStdString(), current().recipe());
  } catch (const Error& error) {
    return notices_.post("document", {Notice::Kind::error, sentence(error.what())});
  }
  models_.refresh();
  emit chosen(name.toStdString());
}

}  // namespace unbraid
