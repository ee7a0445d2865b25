#include "app/desktop/window/section_controller.h"

#include "app/desktop/window/dialogs.h"
#include "ui/controls.h"
#include "ui/cue_lane.h"
#include "ui/editor_view.h"
#include "ui/text_format.h"

namespace unbraid {
namespace {

/// Such as "Section 3": the first that none of `named` has.
template <class Named>
QString unused_name(const QString& pattern, const std::vector<Named>& named) {
  int number = 1;
  while (std::ranges::count(named, pattern.arg(number).toStdString(), &Named::name) > 0) ++number;
  return pattern.arg(number);
}

QPushButton* make_cue_tool(QAction* action, const char* symbol_name) {
  QPushButton* const button = make_tool(symbol_name, action->iconText(), "small");
  button->setToolTip(
      QString("%1 (%2)").arg(action->iconText(), action->shortcut().toString(QKeySequence::NativeText)));
  QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
  QObject::connect(action, &QAction::enabledChanged, button, &QWidget::setEnabled);
  return button;
}

}  // namespace

SectionController::SectionController(Session& session, Transport& transport, EditorView& view)
    : session_(session), transport_(transport), view_(view) {
  make_commands();
  make_section_row();
  make_loop_row();
  connect(&session, &Session::changed, this, &SectionController::show_cues);
  connect(&view.timeline(), &Timeline::selection_changed, this, &SectionController::show_cues);
  show_cues();
}

void SectionController::make_commands() {
  const auto make = [this](const QString& text, const QKeySequence& key, auto act) {
    QAction* const action = make_action(this, text, {key});
    connect(action, &QAction::triggered, this, act);
    return action;
  };
  commands_ = {
      .previous_section = make(tr("&Previous Section"), Qt::Key_Comma, [this] { step_section(-1); }),
      .next_section = make(tr("&Next Section"), Qt::Key_Period, [this] { step_section(1); }),
      .loop_section = make(tr("&Loop This Section"), Qt::SHIFT | Qt::Key_K,
                           [this] {
                             if (current_section() >= 0)
                               play_loop(sections_->cues()[current_section()].range);
                           }),
      .previous_loop = make(tr("Previous Named Loop"), Qt::Key_BracketLeft, [this] { step_loop(-1); }),
      .next_loop = make(tr("Next Named Loop"), Qt::Key_BracketRight, [this] { step_loop(1); })};
  mark_ = make(tr("&Start a Section Here"), Qt::Key_K, [this] { mark_playhead(); });
  rename_section_ =
      make(tr("&Rename This Section…"), Qt::Key_F2, [this] { rename_section(current_section()); });
  remove_section_ = make(tr("Remove This Section"), {}, [this] { remove_section(current_section()); });
  use_file_marks_ = make(tr("Use the File's Markers as Sections"), {}, [this] { use_file_marks(); });
  name_loop_ = make(tr("N&ame the Loop…"), Qt::Key_N, [this] {
    const std::optional<Selection>& selection = view_.timeline().selection();
    name_loop(selection && !session_.looping() ? selection->range : *session_.loop());
  });
  remove_loop_ = make(tr("Remove This Named Loop"), {}, [this] { remove_loop(current_loop()); });
  for (QAction* const action :
       {mark_, rename_section_, remove_section_, use_file_marks_, name_loop_, remove_loop_})
    view_.commands().all->addAction(action);
}

void SectionController::add_commands_to(QMenu& menu) const {
  menu.addActions({mark_, commands_.previous_section, commands_.next_section, commands_.loop_section,
                   rename_section_, remove_section_, use_file_marks_});
  menu.addSeparator();
  menu.addActions({name_loop_, commands_.previous_loop, commands_.next_loop, remove_loop_});
}

void SectionController::make_section_row() {
  sections_ = new CueLane(view_.timeline(), tr("Sections"), tr("Press K where a verse or a chorus starts"),
                          &Theme::accent);
  sections_->allow_dragging();
  view_.add_cue_row(make_cue_row(
      sections_, tr("SECTIONS"),
      {make_cue_tool(commands_.previous_section, "earlier"), make_cue_tool(commands_.next_section, "later"),
       make_cue_tool(mark_, "marker"), make_cue_tool(name_loop_, "loop")}));
  connect(sections_, &CueLane::clicked, this, [this](int index) {
    if (index >= 0) jump_to(sections_->cues()[index].range.start);
  });
  connect(sections_, &CueLane::double_clicked, this,
          [this](int index, Frame frame) { index >= 0 ? rename_section(index) : mark(frame); });
  connect(sections_, &CueLane::menu_requested, this, &SectionController::show_section_menu);
  connect(sections_, &CueLane::start_dragged, this, [this](int index, Frame start) {
    session_.change(tr("Move Section"), [&](Arrangement& next) { next.sections[index].start = start; }, true);
  });
  connect(sections_, &CueLane::drag_ended, &session_, &Session::end_gesture);
}

void SectionController::make_loop_row() {
  loops_ = new CueLane(view_.timeline(), tr("Named loops"), {}, &Theme::success);
  loop_row_ = make_cue_row(
      loops_, tr("LOOPS"),
      {make_cue_tool(commands_.previous_loop, "earlier"), make_cue_tool(commands_.next_loop, "later")});
  view_.add_cue_row(loop_row_);
  connect(loops_, &CueLane::clicked, this, [this](int index) {
    if (index >= 0) play_loop(loops_->cues()[index].range);
  });
  connect(loops_, &CueLane::double_clicked, this, [this](int index) {
    if (index >= 0) name_loop(loops_->cues()[index].range);
  });
  connect(loops_, &CueLane::menu_requested, this,
          [this](int index, Frame /*frame*/, QPoint position) { show_loop_menu(index, position); });
}

void SectionController::show_cues() {
  const Arrangement& arrangement = session_.arrangement();
  const Song* const song = session_.song().get();
  std::vector<Cue> sections;
  for (const Section& section : arrangement.sections) {
    if (!sections.empty()) sections.back().range.end = section.start;
    sections.push_back({{section.start, song != nullptr ? song->shape().frames : 0}, to_qt(section.name)});
  }
  std::vector<Cue> loops;
  loops.reserve(arrangement.loops.size());
  for (const NamedLoop& loop : arrangement.loops) loops.push_back({loop.range, to_qt(loop.name)});
  for (QAction* const action : {commands_.previous_section, commands_.next_section, commands_.loop_section,
                                rename_section_, remove_section_})
    action->setEnabled(!sections.empty());
  for (QAction* const action : {commands_.previous_loop, commands_.next_loop})
    action->setEnabled(!loops.empty());
  name_loop_->setEnabled(session_.loop() || view_.timeline().selection());
  remove_loop_->setEnabled(current_loop() >= 0);
  use_file_marks_->setEnabled(song != nullptr && !song->tags.marks.empty());
  loop_row_->setVisible(!loops.empty());
  sections_->set_cues(std::move(sections));
  loops_->set_cues(std::move(loops));
}

Frame SectionController::playhead() const {
  return transport_.position();
}

int SectionController::current_section() const {
  return cue_at(sections_->cues(), playhead());
}

int SectionController::current_loop() const {
  const std::vector<NamedLoop>& loops = session_.arrangement().loops;
  const auto found = std::ranges::find(loops, session_.loop().value_or(FrameRange{}), &NamedLoop::range);
  return found == loops.end() ? -1 : static_cast<int>(found - loops.begin());
}

/// A loop over one section moves to the section that is jumped to. Any other stops, if the jump leaves it.
void SectionController::jump_to(Frame frame) {
  const std::vector<Cue>& sections = sections_->cues();
  if (session_.looping() && !session_.loop()->contains(frame)) {
    const int target = cue_at(sections, frame);
    const bool follows = target >= 0 && std::ranges::count(sections, *session_.loop(), &Cue::range) > 0;
    session_.set_loop(follows ? sections[target].range : *session_.loop(), follows);
  }
  emit view_.timeline().seek_requested(frame);
  view_.timeline().reveal(frame);
}

void SectionController::play_loop(FrameRange range) {
  session_.set_loop(range, true);
  jump_to(range.start);
}

void SectionController::mark_playhead() {
  if (session_.song()) mark(playhead());
}

void SectionController::mark(Frame frame) {
  const std::vector<Section>& sections = session_.arrangement().sections;
  const bool taken = std::ranges::count(sections, frame, &Section::start) > 0;
  if (taken || frame >= session_.song()->shape().frames || sections.size() >= kMaxCues) return;
  const Section section{frame, unused_name(tr("Section %1"), sections).toStdString()};
  session_.change(tr("New Section"), [&](Arrangement& next) {
    next.sections.insert(std::ranges::upper_bound(next.sections, frame, {}, &Section::start), section);
  });
}

void SectionController::use_file_marks() {
  session_.change(tr("Sections from the File"), [this](Arrangement& next) {
    next.sections.clear();
    for (const Mark& each : session_.song()->tags.marks) {
      const Frame start = view_.timeline().frame_of(each.start);
      if (start == view_.timeline().frames() ||
          (!next.sections.empty() && next.sections.back().start >= start))
        continue;
      const std::string name =
          each.label.empty() ? tr("Section %1").arg(next.sections.size() + 1).toStdString() : each.label;
      next.sections.push_back({start, name});
    }
  });
}

void SectionController::step_section(int direction) {
  const std::vector<Section>& sections = session_.arrangement().sections;
  // As on a CD player, going back soon after a section has started goes to the one before it.
  const Frame grace = transport_.player().playing() ? session_.song()->shape().rate * 3 / 2 : 0;
  if (direction > 0) {
    const auto next = std::ranges::upper_bound(sections, playhead(), {}, &Section::start);
    if (next != sections.end()) jump_to(next->start);
  } else {
    const auto later = std::ranges::lower_bound(sections, playhead() - grace, {}, &Section::start);
    jump_to(later == sections.begin() ? 0 : std::prev(later)->start);
  }
}

void SectionController::rename_section(int index) {
  if (index < 0) return;
  const Section before = session_.arrangement().sections[index];
  const QString name = ask_for_text(&view_, tr("Rename Section"), tr("Name"), to_qt(before.name));
  if (name.isEmpty()) return;
  // By its value, since a foot switch or a set list may have changed the song meanwhile.
  session_.change(tr("Rename Section"), [&](Arrangement& next) {
    std::ranges::replace(next.sections, before, Section{before.start, name.toStdString()});
  });
}

void SectionController::remove_section(int index) {
  if (index < 0 || index >= std::ssize(session_.arrangement().sections)) return;
  session_.change(tr("Remove Section"),
                  [index](Arrangement& next) { next.sections.erase(next.sections.begin() + index); });
}

void SectionController::show_section_menu(int index, Frame frame, QPoint position) {
  QMenu menu(&view_);
  connect(&session_, &Session::changed, &menu, &QMenu::close);
  menu.addAction(tr("&Start a Section Here"), this, [this, frame] { mark(frame); });
  if (index >= 0) {
    menu.addAction(tr("&Loop"), this, [this, index] { play_loop(sections_->cues()[index].range); });
    menu.addAction(tr("&Rename…"), this, [this, index] { rename_section(index); });
    menu.addAction(tr("Re&move"), this, [this, index] { remove_section(index); });
  }
  menu.exec(position);
}

void SectionController::name_loop(FrameRange range) {
  const std::vector<NamedLoop>& loops = session_.arrangement().loops;
  if (loops.size() >= kMaxCues) return;
  const auto named = std::ranges::find(loops, range, &NamedLoop::range);
  const QString proposal = named == loops.end() ? unused_name(tr("Loop %1"), loops) : to_qt(named->name);
  const std::shared_ptr<const Song> song = session_.song();
  const QString name = ask_for_text(&view_, tr("Name the Loop"), tr("Name"), proposal);
  if (name.isEmpty() || session_.song() != song) return;
  const NamedLoop loop{range, name.toStdString()};
  session_.change(tr("Named Loop"), [&loop](Arrangement& next) {
    std::erase_if(next.loops, [&loop](const NamedLoop& other) { return other.range == loop.range; });
    const auto start_of = [](const NamedLoop& other) { return other.range.start; };
    next.loops.insert(std::ranges::upper_bound(next.loops, loop.range.start, {}, start_of), loop);
  });
}

void SectionController::step_loop(int direction) {
  const std::vector<NamedLoop>& loops = session_.arrangement().loops;
  const auto count = static_cast<int>(loops.size());
  int index = current_loop() + direction;
  if (!session_.looping() || current_loop() < 0) {
    const auto behind =
        std::ranges::count_if(loops, [this](const NamedLoop& loop) { return loop.range.end <= playhead(); });
    index = static_cast<int>(direction > 0 ? behind : behind - 1);
  }
  play_loop(loops[(index + count) % count].range);
}

void SectionController::remove_loop(int index) {
  if (index < 0 || index >= std::ssize(session_.arrangement().loops)) return;
  session_.change(tr("Remove Named Loop"),
                  [index](Arrangement& next) { next.loops.erase(next.loops.begin() + index); });
}

void SectionController::show_loop_menu(int index, QPoint position) {
  QMenu menu(&view_);
  connect(&session_, &Session::changed, &menu, &QMenu::close);
  for (const Cue& loop : loops_->cues())
    menu.addAction(QString(loop.label).replace('&', "&&"), this,
                   [this, range = loop.range] { play_loop(range); });
  if (index >= 0) {
    menu.addSeparator();
    menu.addAction(tr("&Rename…"), this, [this, range = loops_->cues()[index].range] { name_loop(range); });
    menu.addAction(tr("Re&move"), this, [this, index] { remove_loop(index); });
  }
  menu.exec(position);
}

}  // namespace unbraid
