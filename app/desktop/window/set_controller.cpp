#include "app/desktop/window/set_controller.h"

#include "app/desktop/window/dialogs.h"
#include "app/desktop/window/library_rows.h"
#include "ui/text_format.h"

namespace unbraid {

SetController::SetController(Services& services, SongMemory& memory, LibraryWork& work, SetPlayer& player,
                             SetExporter& exporter, Attempt attempt, QWidget* window)
    : services_(services),
      sets_(services.library().sets),
      memory_(memory),
      work_(work),
      player_(player),
      exporter_(exporter),
      attempt_(std::move(attempt)),
      window_(window),
      panel_(new SetPanel) {
  connect_sets();
  connect_entries();
}

void SetController::connect_sets() {
  connect(panel_, &SetPanel::set_chosen, this, [this](SetId set) {
    shown_ = SetList{set};
    attempt_([&] { sets_.choose(set); });
  });
  connect(panel_, &SetPanel::create_requested, this, [this] {
    name_set(tr("New Set List"), {},
             [this](const std::string& name) { shown_ = SetList{sets_.create(name)}; });
  });
  connect(panel_, &SetPanel::rename_requested, this, [this] {
    name_set(tr("Rename Set List"), to_qt(shown_->name),
             [this, set = *shown_](const std::string& name) { sets_.change({set.id, name, set.waits}); });
  });
  connect(panel_, &SetPanel::duplicate_requested, this, [this] {
    name_set(
        tr("Duplicate Set List"), tr("%1 (copy)").arg(to_qt(shown_->name)),
        [this, set = shown_->id](const std::string& name) { shown_ = SetList{sets_.duplicate(set, name)}; });
  });
  connect(panel_, &SetPanel::delete_requested, this, &SetController::delete_set);
  connect(panel_, &SetPanel::waits_changed, this,
          [this](bool waits) { attempt_([&] { sets_.change({shown_->id, shown_->name, waits}); }); });
  connect(panel_, &SetPanel::export_requested, this, [this] {
    memory_.keep();
    exporter_.ask_and_export(SetList(*shown_));
  });
}

void SetController::connect_entries() {
  connect(panel_, &SetPanel::play_requested, this,
          [this](EntryId entry) { attempt_([&] { player_.play_from(entry); }); });
  connect(panel_, &SetPanel::insert_requested, this, &SetController::add);
  connect(panel_, &SetPanel::move_requested, this, [this](std::optional<EntryId> before) {
    attempt_([&] { sets_.move(shown_->id, panel_->list().selected(), before); });
  });
  connect(panel_, &SetPanel::remove_requested, this, &SetController::remove_selected);
  connect(panel_, &SetPanel::note_changed, this, [this](EntryId entry, const QString& note) {
    attempt_([&] { sets_.set_note(entry, note.toStdString()); });
  });
  connect(panel_, &SetPanel::semitones_changed, this, [this](double semitones) {
    change_selected([&](Performance& next) { next.semitones = semitones; });
  });
  connect(panel_, &SetPanel::speed_changed, this,
          [this](double speed) { change_selected([&](Performance& next) { next.speed = speed; }); });
  connect(panel_, &SetPanel::strips_changed, this, [this](const Strips& strips) {
    change_selected([&](Performance& next) { next.strips = strips; });
  });
  connect(panel_, &SetPanel::reset_requested, this,
          [this] { change_selected([](Performance& next) { next = {}; }); });
}

void SetController::name_set(const QString& title, const QString& proposal,
                             const std::function<void(const std::string&)>& use) {
  const QString name = ask_for_text(window_, title, tr("Name"), proposal);
  if (!name.isEmpty()) attempt_([&] { use(name.toStdString()); });
}

void SetController::delete_set() {
  const SetList set = *shown_;
  if (ask(window_, tr("Delete the set list %1?").arg(to_qt(set.name)), tr("Its songs stay in the library."),
          {tr("Cancel"), tr("Delete")}) == 1)
    attempt_([&] { sets_.remove(set.id); });
}

void SetController::remove_selected() {
  const std::vector<EntryId> chosen = panel_->list().selected();
  const bool loses_work = std::ranges::any_of(plans_, [&](const PlannedSong& plan) {
    const bool has_own = !plan.entry.note.empty() || plan.entry.performance != Performance{};
    return has_own && std::ranges::count(chosen, plan.entry.id) > 0;
  });
  if (loses_work &&
      ask(window_, tr("Take this out of the set?"),
          tr("Its note, key, speed and mix in this set are forgotten."), {tr("Cancel"), tr("Take out")}) == 0)
    return;
  attempt_([&] { sets_.remove_entries(chosen); });
}

/// The mix that every entry has been given, as on a karaoke night.
std::optional<Strips> SetController::shared_mix() const {
  if (plans_.size() < 2) return std::nullopt;
  const std::optional<Strips>& first = plans_.front().entry.performance.strips;
  const auto has_it = [&](const PlannedSong& plan) { return plan.entry.performance.strips == first; };
  return std::ranges::all_of(plans_, has_it) ? first : std::nullopt;
}

void SetController::change_selected(const std::function<void(Performance&)>& how) {
  memory_.keep();
  attempt_([&] {
    for (const EntryId id : panel_->list().selected()) {
      std::optional<SetEntry> entry = sets_.entry(id);
      if (!entry) continue;
      how(entry->performance);
      sets_.set_performance(id, entry->performance);
    }
  });
}

void SetController::add(const std::vector<SongId>& songs, std::optional<EntryId> before) {
  if (songs.empty()) return;
  std::vector<EntryId> added;
  const bool names_singers = !plans_.empty() && !plans_.back().entry.note.empty();
  attempt_([&, mix = shared_mix()] {
    if (!shown_) shown_ = SetList{sets_.create(tr("My set").toStdString())};
    added = sets_.insert(shown_->id, songs, before);
    if (!mix) return;
    for (const EntryId entry : added) sets_.set_performance(entry, {.strips = mix});
  });
  panel_->list().select(added);
  panel_->list().scrollTo(panel_->list().currentIndex());
  if (names_singers && added.size() == 1) panel_->edit_note();
}

void SetController::refresh(const std::string& usual_model) {
  const std::vector<SetList> sets = sets_.all();
  auto shown = std::ranges::find(sets, shown_ ? shown_->id : 0, &SetList::id);
  if (shown == sets.end()) shown = std::ranges::find(sets, sets_.last_chosen().value_or(0), &SetList::id);
  shown_ = shown == sets.end() ? std::nullopt : std::optional(*shown);
  std::vector<SetPanel::Choice> choices;
  choices.reserve(sets.size());
  for (const SetList& set : sets) choices.push_back({set.id, to_qt(set.name)});
  panel_->show_sets(choices, shown_ ? std::optional(shown_->id) : std::nullopt, shown_ && shown_->waits);

  const Library& library = services_.library();
  const SetId on_show = shown_ ? shown_->id : 0;
  const SetId playing = memory_.entry() ? memory_.entry()->set : on_show;
  plans_ = plan_set(library, on_show, usual_model);
  show_entries();
  work_.aim_at(playing == on_show ? plans_ : plan_set(library, playing, usual_model));
}

const StemLayout& SetController::stems_of(const std::string& model) {
  if (const auto known = layouts_.find(model); known != layouts_.end()) return known->second;
  try {
    return layouts_[model] = services_.store.plan(model).layout;
  } catch (const Error&) {
    return layouts_[model];  // with no stems; preparing the song says what is wrong
  }
}

void SetController::show_entries() {
  std::vector<EntryRow> rows;
  rows.reserve(plans_.size());
  for (const PlannedSong& plan : plans_) {
    rows.push_back(entry_row(plan, stems_of(plan.project.model),
                             {.progress = work_.progress_of(plan.entry.id),
                              .failure = work_.failure_of(plan),
                              .is_playing = memory_.entry() && memory_.entry()->id == plan.entry.id}));
  }
  panel_->show_entries(rows, set_summary(plans_));
}

}  // namespace unbraid
