#include "app/plugin/juce/editor.h"

#include <algorithm>

#include "app/plugin/core/exports.h"
#include "app/plugin/juce/text.h"

namespace unbraid::plugin {
namespace {

constexpr int kMargin = 14;
constexpr int kGap = 8;
constexpr int kRowHeight = 30;
constexpr int kStripWidth = 250;

/// Lays controls out from one end of a row, with gaps between them.
void put_left(juce::Rectangle<int>& row, juce::Component& control, int width, int gap = kGap) {
  control.setBounds(row.removeFromLeft(width));
  row.removeFromLeft(gap);
}

void put_right(juce::Rectangle<int>& row, juce::Component& control, int width) {
  control.setBounds(row.removeFromRight(width));
  row.removeFromRight(kGap);
}

}  // namespace

Editor::Editor(Processor& owner) : juce::AudioProcessorEditor(owner), owner_(owner) {
  for (int stem = 0; stem < kStems; ++stem) {
    strips_[stem] = std::make_unique<StemStrip>(look_, stem, owner.parameters().stem(stem));
    addAndMakeVisible(*strips_[stem]);
  }
  add_mode_controls();
  add_capture_controls();
  addAndMakeVisible(notice_);
  notice_.setMinimumHorizontalScale(1);
  notice_.setBorderSize({});
  add_button(cancel_, "", [this] { owner_.actions().job().cancel(); });
  add_button(start_afresh_, "Drop the saved settings", [this] { owner_.engine().start_afresh(); });
  setLookAndFeel(&look_);
  owner.engine().draw_overviews();

  const juce::Point<int> size = owner.editor_size();
  const juce::Rectangle<int> limits = juce::Rectangle<int>::leftTopRightBottom(780, 460, 3840, 2160);
  setResizable(true, true);
  setResizeLimits(limits.getX(), limits.getY(), limits.getRight(), limits.getBottom());
  const juce::Point<int> chosen = size.isOrigin() ? juce::Point(920, 520) : limits.getConstrainedPoint(size);
  setSize(chosen.x, chosen.y);
  timerCallback();
  startTimerHz(30);
}

Editor::~Editor() {
  stopTimer();
  setLookAndFeel(nullptr);
}

void Editor::add_button(juce::TextButton& button, const char* tooltip, std::function<void()> action) {
  button.setTooltip(tooltip);
  button.onClick = [this, action = std::move(action)] { act(action); };
  addAndMakeVisible(button);
}

void Editor::add_mode_controls() {
  const auto choose_capture = [this] { owner_.parameters().choose_mode(Mode::capture); };
  add_button(live_, "Stems at once, at preview quality",
             [this] { owner_.parameters().choose_mode(Mode::live); });
  add_button(capture_, "Play the track once, then hear the chosen model's stems with no latency",
             choose_capture);
  add_button(full_quality_, "", choose_capture);
  live_.setConnectedEdges(juce::Button::ConnectedOnRight);
  capture_.setConnectedEdges(juce::Button::ConnectedOnLeft);
  look_.highlight(live_, "accent", false);
  look_.highlight(capture_, "accent", false);
  look_.highlight(full_quality_, "accent", true);

  models_.on_choose = [this](const std::string& name) { act([&] { owner_.engine().set_model(name); }); };
  models_.on_download = [this](const std::string& name) {
    act([&] { owner_.actions().download_model(name); });
  };
  addAndMakeVisible(models_);
}

void Editor::add_capture_controls() {
  using Browser = juce::FileBrowserComponent;
  lanes_.on_drag = [this](int stem) { return drag_out(stem); };
  addAndMakeVisible(lanes_);
  add_button(open_file_, "Use a file instead of capturing the track", [this] {
    choose("Open an audio file", Browser::canSelectFiles, [this](const auto& file) { place(file); });
  });
  position_.setTitle("Position for a file");
  position_.setTooltip("Where a dropped or opened file starts, such as 1:23.5");
  position_.setFont(look_.font(15));
  position_.setJustification(juce::Justification::centredLeft);
  position_.setIndents(8, 0);
  position_.setTextToShowWhenEmpty("at the playhead", look_.colour("text_dim"));
  addAndMakeVisible(position_);
  add_button(clear_, "Forget the capture. Songs already saved with it keep it.",
             [this] { owner_.engine().clear_capture(); });
  add_button(undo_clear_, "Bring back the capture that was cleared",
             [this] { owner_.engine().undo_clear(); });
  add_button(export_, "Write the four stems as WAV files that know their place on the timeline", [this] {
    choose("Choose a folder for the stems", Browser::canSelectDirectories,
           [this](const auto& folder) { owner_.actions().export_stems(folder); });
  });
  add_button(open_in_app_, "Edit the capture in the desktop app", [this] { owner_.actions().open_in_app(); });
}

void Editor::act(const std::function<void()>& action) {
  fault_.clear();
  owner_.guarded(action);
  timerCallback();
}

void Editor::choose(const char* title, int kinds, std::function<void(const std::filesystem::path&)> action) {
  // Where the desktop has no dialog to offer, JUCE's own opens inside the editor and takes its look.
  const juce::File home = juce::File::getSpecialLocation(juce::File::userHomeDirectory);
  chooser_ = std::make_unique<juce::FileChooser>(title, home, "*", true, false, this);
  chooser_->launchAsync(kinds | juce::FileBrowserComponent::openMode,
                        [this, action = std::move(action)](const juce::FileChooser& chooser) {
                          const std::string path = chooser.getResult().getFullPathName().toStdString();
                          if (!path.empty()) act([&] { action(path); });
                        });
}

void Editor::place(const std::filesystem::path& file) {
  const Status status = owner_.engine().status();
  const std::string typed = position_.getText().trim().toStdString();
  const std::optional<Frame> position =
      typed.empty() ? status.playhead : parse_position(typed, status.format.rate);
  if (!position)
    throw Error(concat("\"", typed, "\" is not a position. Type seconds, or a time like 1:23.5."));
  owner_.actions().place_file(file, *position);
  owner_.parameters().choose_mode(Mode::capture);
}

bool Editor::drag_out(int stem) {
  std::optional<std::filesystem::path> file;
  if (!owner_.guarded([&] { file = owner_.actions().file_to_drag(stem); })) return true;
  if (!file) return false;
  const juce::File dragged(juce::String::fromUTF8(file->string().c_str()));
#if JUCE_LINUX
  const juce::String name = juce::URL(dragged).toString(false);  // JUCE would send a path without escaping it
#else
  const juce::String name = dragged.getFullPathName();
#endif
  juce::DragAndDropContainer::performExternalDragDropOfFiles({name}, false, &lanes_);
  return true;
}

bool Editor::isInterestedInFileDrag(const juce::StringArray& files) {
  // A stem that is let go over the editor must not replace the capture that it came from.
  return files.size() == 1 && !start_afresh_.isVisible() && !is_handed_out(files[0].toStdString());
}

void Editor::filesDropped(const juce::StringArray& files, int /*x*/, int /*y*/) {
  act([&] { place(files[0].toStdString()); });
}

void Editor::timerCallback() {
  owner_.guarded([this] { show_status(); });
}

Notice Editor::notice_for(const Status& status) {
  constexpr juce::uint32 kFaultMilliseconds = 10000;
  const juce::uint32 now = juce::Time::getMillisecondCounter();
  if (std::string fault = owner_.fault().text(); !fault.empty()) {
    owner_.fault().set({});
    fault_ = std::move(fault);
    fault_time_ = now;
  }
  if (!fault_.empty() && now - fault_time_ < kFaultMilliseconds) return {Notice::Tone::error, fault_};
  return owner_.actions().job().notice().value_or(describe(status));
}

void Editor::show_status() {
  owner_.engine().set_mode(owner_.parameters().mode());
  const Status status = owner_.engine().status();
  const bool live = status.mode == Mode::live;
  const bool busy = owner_.actions().job().is_running();
  const bool locked = !status.unreadable_state.empty();

  const Notice notice = notice_for(status);
  notice_.setText(shown(notice.text), juce::dontSendNotification);
  notice_.setColour(juce::Label::textColourId, look_.colour(notice.tone));
  cancel_.setVisible(busy && !locked);
  start_afresh_.setVisible(locked);
  live_.setToggleState(live, juce::dontSendNotification);
  capture_.setToggleState(!live, juce::dontSendNotification);
  const bool has_better_model = status.model != kBuiltinModel;
  full_quality_.setVisible(live);
  full_quality_.setButtonText(has_better_model ? "Capture at full quality" : "Capture");
  for (juce::Component* control : std::initializer_list<juce::Component*>{
           &models_, &lanes_, &open_file_, &position_, &clear_, &export_, &open_in_app_}) {
    control->setVisible(!live);
  }
  open_file_.setEnabled(!busy && !locked);
  clear_.setEnabled(!locked && (!status.clips.empty() || !status.recording.empty()));
  undo_clear_.setVisible(!live && !locked && status.can_undo_clear);
  export_.setEnabled(!busy && !status.takes->empty());
  open_in_app_.setEnabled(export_.isEnabled());
  for (int stem = 0; stem < kStems; ++stem) strips_[stem]->show_peak(owner_.engine().take_peak(stem));
  lanes_.show(status);

  const Frame milliseconds = live_latency(status.format.rate) * 1000 / status.format.rate;
  const juce::String live_text =
      live ? shown(concat("The built-in model is separating the track as it plays, with ", milliseconds,
                          " ms of latency. ",
                          has_better_model ? "A capture gives cleaner stems, with no latency."
                                           : "A capture has no latency, and can use a better model."))
           : "";
  if (std::exchange(live_text_, live_text) != live_text) repaint();
  if (!live) models_.show(status.model, busy);
}

void Editor::paint(juce::Graphics& graphics) {
  graphics.fillAll(look_.colour("window"));
  graphics.setColour(look_.colour("text"));
  graphics.setFont(look_.font(22, true));
  graphics.drawText("Unbraid", kMargin, kMargin, 100, kRowHeight, juce::Justification::centredLeft);
  if (live_text_.isEmpty()) return;

  auto text = live_panel_.withSizeKeepingCentre(420, 150);
  graphics.setColour(look_.colour("lane"));
  graphics.fillRoundedRectangle(live_panel_.toFloat(), 6);
  graphics.setColour(look_.colour("text"));
  graphics.drawText("Preview quality", text.removeFromTop(32), juce::Justification::centred);
  graphics.setColour(look_.colour("text_dim"));
  graphics.setFont(look_.font(15));
  graphics.drawFittedText(live_text_, text.removeFromTop(60), juce::Justification::centred, 3, 1);
}

void Editor::resized() {
  owner_.remember_editor_size(getWidth(), getHeight());
  auto area = getLocalBounds().reduced(kMargin);
  auto header = area.removeFromTop(kRowHeight).withTrimmedLeft(kStripWidth - 150);
  put_left(header, live_, 66, 0);
  put_left(header, capture_, 84);
  models_.setBounds(header);
  area.removeFromTop(kGap);

  auto footer = area.removeFromBottom(kRowHeight);
  cancel_.setBounds(footer.removeFromRight(110));
  start_afresh_.setBounds(cancel_.getBounds());
  notice_.setBounds(footer.withTrimmedRight(kGap).expanded(0, 4));
  area.removeFromBottom(kGap);

  auto tools = area.removeFromBottom(kRowHeight);
  put_left(tools, open_file_, 104);
  put_left(tools, position_, kStripWidth - 104 - kGap);
  put_left(tools, clear_, 70);
  put_left(tools, undo_clear_, 100);
  put_right(tools, open_in_app_, 140);
  put_right(tools, export_, 90);
  area.removeFromBottom(kGap);

  const auto strips = area.removeFromLeft(kStripWidth);
  for (int stem = 0; stem < kStems; ++stem) strips_[stem]->setBounds(LanesView::stem_row(strips, stem));
  lanes_.setBounds(area.withTrimmedLeft(kGap));
  live_panel_ = LanesView::stem_row(lanes_.getBounds(), 0)
                    .getUnion(LanesView::stem_row(lanes_.getBounds(), kStems - 1));
  full_quality_.setBounds(live_panel_.withSizeKeepingCentre(210, 36).translated(0, 50));
}

}  // namespace unbraid::plugin
