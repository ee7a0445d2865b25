#pragma once

#include <juce_gui_basics/juce_gui_basics.h>

#include "app/plugin/core/status.h"

namespace unbraid::plugin {

/// The desktop app's dark theme, from resources/theme.json, as JUCE draws it.
class Look final : public juce::LookAndFeel_V4 {
 public:
  Look();

  /// By its name in the theme.
  juce::Colour colour(const char* name) const;
  juce::Colour colour(Notice::Tone tone) const;
  juce::Colour stem_colour(int stem) const;
  juce::Font font(float height, bool bold = false) const;

  /// Makes a button stand out in a colour of the theme: always, or while it is toggled on.
  void highlight(juce::Button& button, const char* name, bool always) const;

  juce::Font getTextButtonFont(juce::TextButton& button, int height) override;
  juce::Font getComboBoxFont(juce::ComboBox& box) override;
  juce::Font getLabelFont(juce::Label& label) override;
  juce::Font getPopupMenuFont() override;
  void drawButtonBackground(juce::Graphics& graphics, juce::Button& button, const juce::Colour& fill,
                            bool hovered, bool down) override;
  void drawLinearSlider(juce::Graphics& graphics, int x, int y, int width, int height, float position,
                        float least, float most, juce::Slider::SliderStyle style,
                        juce::Slider& slider) override;

 private:
  juce::var theme_;
  juce::String typeface_ = juce::Font::getDefaultSansSerifFontName();
};

}  // namespace unbraid::plugin
