#pragma once

#include <memory>

#include "app/plugin/juce/lanes_view.h"
#include "app/plugin/juce/model_picker.h"
#include "app/plugin/juce/processor.h"
#include "app/plugin/juce/stem_strip.h"

namespace unbraid::plugin {

/// The plugin's window. It polls the engine's status, and leaves all work to the engine and the actions.
class Editor final : public juce::AudioProcessorEditor,
                     public juce::FileDragAndDropTarget,
                     private juce::Timer {
 public:
  explicit Editor(Processor& owner);
  ~Editor() override;

  void paint(juce::Graphics& graphics) override;
  void resized() override;

  bool isInterestedInFileDrag(const juce::StringArray& files) override;
  void filesDropped(const juce::StringArray& files, int x, int y) override;

 private:
  void add_button(juce::TextButton& button, const char* tooltip, std::function<void()> action);
  void add_mode_controls();
  void add_capture_controls();

  void act(const std::function<void()>& action);
  void choose(const char* title, int kinds, std::function<void(const std::filesystem::path&)> action);
  void place(const std::filesystem::path& file);
  bool drag_out(int stem);

  void timerCallback() override;
  void show_status();
  Notice notice_for(const Status& status);

  Processor& owner_;
  Look look_;
  juce::TextButton live_{"Live"};
  juce::TextButton capture_{"Capture"};
  juce::TextButton full_quality_{"Capture at full quality"};
  ModelPicker models_{look_};
  std::array<std::unique_ptr<StemStrip>, kStems> strips_;
  LanesView lanes_{look_};
  juce::TextButton open_file_{"Open file..."};
  juce::TextEditor position_;
  juce::TextButton clear_{"Clear"};
  juce::TextButton undo_clear_{"Undo clear"};
  juce::TextButton export_{"Export..."};
  juce::TextButton open_in_app_{"Open in Unbraid"};
  juce::TextButton cancel_{"Cancel"};
  juce::TextButton start_afresh_{"Start afresh"};
  juce::Label notice_;
  juce::TooltipWindow tooltips_{this};
  std::unique_ptr<juce::FileChooser> chooser_;

  juce::Rectangle<int> live_panel_;
  juce::String live_text_;
  std::string fault_;
  juce::uint32 fault_time_ = 0;  // milliseconds
};

}  // namespace unbraid::plugin
