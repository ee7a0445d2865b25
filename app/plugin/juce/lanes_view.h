#pragma once

#include <functional>

#include "app/plugin/juce/look.h"

namespace unbraid::plugin {

/// The timeline: a ruler, a bar for what is captured, and a lane for each stem that shows what is ready.
class LanesView final : public juce::Component, public juce::SettableTooltipClient {
 public:
  /// Of the ruler and the bar together.
  static constexpr int kHeadHeight = 40;

  explicit LanesView(const Look& look);

  /// The stem's share of `area`, which is as high as this view. The strips line up by it.
  static juce::Rectangle<int> stem_row(juce::Rectangle<int> area, int stem);

  void show(const Status& status);

  /// Called again and again while a stem's lane is dragged, until it returns true.
  std::function<bool(int stem)> on_drag;

  void paint(juce::Graphics& graphics) override;
  void mouseDown(const juce::MouseEvent& event) override;
  void mouseDrag(const juce::MouseEvent& event) override;

 private:
  FrameRange range_to_show() const;
  float x_of(Frame position) const;
  juce::Rectangle<float> span_of(FrameRange range, juce::Rectangle<int> row) const;
  void paint_ruler(juce::Graphics& graphics, juce::Rectangle<int> row) const;
  void paint_clips(juce::Graphics& graphics, juce::Rectangle<int> row) const;
  void paint_stem(juce::Graphics& graphics, int stem, const Take& take, const Overview& overview) const;

  const Look& look_;
  Status status_;
  std::vector<std::shared_ptr<const Overview>> overviews_;  // one for each take
  FrameRange shown_{0, 1};
  std::optional<int> dragged_stem_;
};

}  // namespace unbraid::plugin
