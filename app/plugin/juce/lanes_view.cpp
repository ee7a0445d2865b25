#include "app/plugin/juce/lanes_view.h"

#include <algorithm>
#include <cmath>

#include "app/plugin/juce/text.h"

namespace unbraid::plugin {

LanesView::LanesView(const Look& look) : look_(look) {
  setTitle("Captured audio and stems");
  setTooltip("Drag a stem's lane to a track, or drop a file here");
}

juce::Rectangle<int> LanesView::stem_row(juce::Rectangle<int> area, int stem) {
  area.removeFromTop(kHeadHeight);
  const int height = area.getHeight() / kStems;
  return area.withY(area.getY() + stem * height).withHeight(height).withTrimmedTop(4);
}

void LanesView::show(const Status& status) {
  std::vector<std::shared_ptr<const Overview>> overviews;
  overviews.reserve(status.takes->size());
  for (const auto& take : *status.takes) overviews.push_back(take->overview());
  const bool same = overviews == overviews_ && status.clips == status_.clips &&
                    status.recording == status_.recording && status.format == status_.format;
  const auto playhead_area = [this] {
    return juce::Rectangle(static_cast<int>(x_of(status_.playhead)) - 2, 0, 5, getHeight());
  };
  const juce::Rectangle<int> old_playhead = playhead_area();
  overviews_ = std::move(overviews);
  status_ = status;
  if (std::exchange(shown_, range_to_show()) != shown_ || !same) {
    repaint();
  } else if (playhead_area() != old_playhead) {
    repaint(old_playhead.getUnion(playhead_area()));
  }
}

/// It grows in steps, so that the picture holds still while a recording advances.
FrameRange LanesView::range_to_show() const {
  std::optional<FrameRange> all;
  const auto include = [&](FrameRange range) {
    all = all ? FrameRange{std::min(all->start, range.start), std::max(all->end, range.end)} : range;
  };
  for (const Clip& clip : status_.clips) {
    if (clip.format == status_.format) include(clip.range);
  }
  if (!status_.recording.empty()) include(status_.recording);
  if (!all) include({status_.playhead, status_.playhead + 1});
  const Frame step = status_.format.frames_in(all->length() > status_.format.frames_in(60) ? 30 : 10);
  return {floor_div(all->start, step) * step, round_up(all->end, step)};
}

float LanesView::x_of(Frame position) const {
  const double share = static_cast<double>(position - shown_.start) / static_cast<double>(shown_.length());
  return static_cast<float>(std::clamp(share, -1.0, 2.0) * getWidth());
}

juce::Rectangle<float> LanesView::span_of(FrameRange range, juce::Rectangle<int> row) const {
  const float left = x_of(range.start);
  return row.toFloat().withX(left).withWidth(std::max(x_of(range.end) - left, 1.0F));
}

void LanesView::paint(juce::Graphics& graphics) {
  auto head = getLocalBounds().removeFromTop(kHeadHeight);
  paint_ruler(graphics, head.removeFromTop(20));
  paint_clips(graphics, head);
  for (int stem = 0; stem < kStems; ++stem) {
    graphics.setColour(look_.colour("lane"));
    graphics.fillRect(stem_row(getLocalBounds(), stem));
    for (std::size_t take = 0; take < overviews_.size(); ++take) {
      paint_stem(graphics, stem, *(*status_.takes)[take], *overviews_[take]);
    }
  }
  graphics.setColour(look_.colour("playhead"));
  graphics.fillRect(static_cast<int>(x_of(status_.playhead)), head.getY(), 1, getHeight());
}

void LanesView::paint_ruler(juce::Graphics& graphics, juce::Rectangle<int> row) const {
  constexpr int kLabelWidth = 64;
  const int rate = status_.format.rate;
  const Frame least = shown_.length() * kLabelWidth / std::max(getWidth(), 1);
  Frame step = rate;
  for (const int seconds : {2, 5, 10, 15, 30, 60}) {
    if (step < least) step = Frame{seconds} * rate;
  }
  while (step < least) step *= 2;
  graphics.setFont(look_.font(13));
  for (Frame position = round_up(shown_.start, step); position < shown_.end; position += step) {
    const auto label = row.withX(static_cast<int>(x_of(position))).withWidth(kLabelWidth);
    graphics.setColour(look_.colour("text_disabled"));
    graphics.fillRect(label.withWidth(1).withTrimmedTop(6));
    graphics.setColour(look_.colour("text_dim"));
    graphics.drawText(shown(position_text(position, rate)).upToLastOccurrenceOf(".", false, false),
                      label.withTrimmedLeft(5), juce::Justification::centredLeft);
  }
}

void LanesView::paint_clips(juce::Graphics& graphics, juce::Rectangle<int> row) const {
  graphics.setColour(look_.colour("lane"));
  graphics.fillRect(row);
  graphics.setFont(look_.font(13, true));
  const auto paint_span = [&](FrameRange range, const char* colour, const char* label) {
    const juce::Rectangle<float> span = span_of(range, row);
    graphics.setColour(look_.colour(colour));
    graphics.fillRect(span);
    graphics.setColour(look_.colour("on_accent"));
    if (span.getWidth() > 80)
      graphics.drawText(label, span.withTrimmedLeft(6), juce::Justification::centredLeft);
  };
  for (const Clip& clip : status_.clips) {
    if (clip.format != status_.format) continue;
    if (!clip.recording) {
      paint_span(clip.range, "error", "Missing");
    } else {
      paint_span(clip.range, clip.from_file ? "accent" : "mix", clip.from_file ? "File" : "Captured");
    }
  }
  if (!status_.recording.empty()) paint_span(status_.recording, "warning", "Capturing");
}

/// Final stems are drawn in full colour, and a preview dimly.
void LanesView::paint_stem(juce::Graphics& graphics, int stem, const Take& take,
                           const Overview& overview) const {
  const juce::Rectangle<float> span = span_of(take.range(), stem_row(getLocalBounds(), stem));
  const juce::Colour colour = look_.stem_colour(stem);
  graphics.setColour(colour.withAlpha(0.07F));
  graphics.fillRect(span);
  if (overview.empty()) return;
  const auto column_at = [&](int x) {
    const Frame position = shown_.start + shown_.length() * x / getWidth();
    return std::clamp<Index>((position - take.range().start) / kOverviewFrames, 0, std::ssize(overview) - 1);
  };
  const juce::Rectangle<int> pixels = span.toNearestInt().getIntersection(graphics.getClipBounds());
  for (int x = pixels.getX(); x < pixels.getRight(); ++x) {
    const Index first = column_at(x);
    float peak = 0;
    Quality quality = Quality::final;
    for (const auto& column :
         std::span(overview).subspan(first, std::max<Index>(column_at(x + 1) - first, 1))) {
      peak = std::max(peak, column.peaks[stem]);
      quality = std::min(quality, column.quality);
    }
    if (quality == Quality::missing) continue;
    // The root keeps a quiet stem visible.
    const float height = std::max(std::sqrt(std::min(peak, 1.0F)) * (span.getHeight() - 4), 1.0F);
    graphics.setColour(colour.withAlpha(quality == Quality::final ? 1 : 0.35F));
    graphics.fillRect(static_cast<float>(x), span.getCentreY() - height / 2, 1.0F, height);
  }
}

void LanesView::mouseDown(const juce::MouseEvent& event) {
  dragged_stem_.reset();
  for (int stem = 0; stem < kStems && !overviews_.empty(); ++stem) {
    if (stem_row(getLocalBounds(), stem).contains(event.getPosition())) dragged_stem_ = stem;
  }
  beginDragAutoRepeat(50);  // the file may become ready while the pointer rests
}

void LanesView::mouseDrag(const juce::MouseEvent& event) {
  if (dragged_stem_ && event.getDistanceFromDragStart() > 6 && on_drag(*dragged_stem_)) dragged_stem_.reset();
}

}  // namespace unbraid::plugin
