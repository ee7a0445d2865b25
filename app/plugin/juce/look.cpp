#include "app/plugin/juce/look.h"

#include "app/plugin/juce/text.h"

namespace unbraid {

std::string_view plugin_theme_bytes();

namespace plugin {
namespace {

constexpr float kControlText = 15;

juce::Colour parse_colour(const juce::var& hex) {
  return juce::Colour::fromString("ff" + hex.toString().substring(1));
}

}  // namespace

Look::Look() {
  const std::string_view json = plugin_theme_bytes();
  theme_ = juce::JSON::parse(juce::String::fromUTF8(json.data(), static_cast<int>(json.size())))["dark"];
  const juce::StringArray installed = juce::Font::findAllTypefaceNames();
  for (const char* name : {"DejaVu Sans", "Cantarell", "Noto Sans", "Inter"}) {  // the last is the best
    if (installed.contains(name)) typeface_ = name;
  }

  setColourScheme({colour("window"), colour("control"), colour("panel"), colour("border"), colour("text"),
                   colour("control_hover"), colour("on_accent"), colour("accent"), colour("text")});
  setColour(juce::Slider::textBoxOutlineColourId, juce::Colours::transparentBlack);
  setColour(juce::TextEditor::focusedOutlineColourId, colour("accent"));
  setColour(juce::CaretComponent::caretColourId, colour("text"));
  setColour(juce::TooltipWindow::backgroundColourId, colour("control_hover"));
  setColour(juce::TooltipWindow::textColourId, colour("text"));
}

juce::Colour Look::colour(const char* name) const {
  return parse_colour(theme_[name]);
}

juce::Colour Look::colour(Notice::Tone tone) const {
  constexpr std::array kNames = {"text_dim", "success", "warning", "error"};
  return colour(kNames[static_cast<std::size_t>(tone)]);
}

juce::Colour Look::stem_colour(int stem) const {
  return parse_colour(theme_["stems"][juce::Identifier(shown(kStemNames[stem]))]);
}

juce::Font Look::font(float height, bool bold) const {
  return {typeface_, height, bold ? juce::Font::bold : juce::Font::plain};
}

void Look::highlight(juce::Button& button, const char* name, bool always) const {
  using Button = juce::TextButton;
  button.setColour(always ? Button::buttonColourId : Button::buttonOnColourId, colour(name));
  button.setColour(always ? Button::textColourOffId : Button::textColourOnId, colour("on_accent"));
}

juce::Font Look::getTextButtonFont(juce::TextButton& /*button*/, int /*height*/) {
  return font(kControlText);
}

juce::Font Look::getComboBoxFont(juce::ComboBox& /*box*/) {
  return font(kControlText);
}

juce::Font Look::getLabelFont(juce::Label& /*label*/) {
  return font(kControlText);
}

juce::Font Look::getPopupMenuFont() {
  return font(kControlText);
}

void Look::drawButtonBackground(juce::Graphics& graphics, juce::Button& button, const juce::Colour& fill,
                                bool hovered, bool down) {
  constexpr float kCorner = 5;
  const auto area = button.getLocalBounds().toFloat();
  const bool left = !button.isConnectedOnLeft();
  const bool right = !button.isConnectedOnRight();
  juce::Path shape;
  shape.addRoundedRectangle(0, 0, area.getWidth(), area.getHeight(), kCorner, kCorner, left, right, left,
                            right);
  const juce::Colour shade = down ? fill.darker(0.2F) : hovered ? fill.brighter(0.1F) : fill;
  graphics.setColour(shade.withMultipliedAlpha(button.isEnabled() ? 1 : 0.5F));
  graphics.fillPath(shape);
}

void Look::drawLinearSlider(juce::Graphics& graphics, int x, int y, int width, int height, float position,
                            float /*least*/, float /*most*/, juce::Slider::SliderStyle /*style*/,
                            juce::Slider& slider) {
  const auto area = juce::Rectangle(x, y, width, height).toFloat();
  const auto track = area.withSizeKeepingCentre(area.getWidth(), 4);
  graphics.setColour(colour("control_hover"));
  graphics.fillRoundedRectangle(track, 2);
  graphics.fillRect(slider.getPositionOfValue(0) - 0.5F, track.getY() - 6, 1.0F, 16.0F);
  graphics.setColour(slider.findColour(juce::Slider::trackColourId));
  graphics.fillRoundedRectangle(track.withRight(position), 2);
  graphics.setColour(colour("text"));
  graphics.fillEllipse(juce::Rectangle(13.0F, 13.0F).withCentre({position, area.getCentreY()}));
}

}  // namespace plugin
}  // namespace unbraid
