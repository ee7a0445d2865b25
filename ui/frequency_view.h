#pragma once

#include <algorithm>

namespace unbraid {

/// The part of a FrequencyScale that a lane shows. A height runs from 0 at the foot to 1 at the top.
struct FrequencyView {
  /// Any closer, and the spectrogram has no more to show.
  static constexpr double kLeastSpan = 0.125;

  double bottom = 0;
  double span = 1;

  /// As near to that as the scale's ends allow.
  static FrequencyView around(double centre, double wanted_span) {
    const double allowed = std::clamp(wanted_span, kLeastSpan, 1.0);
    return {std::clamp(centre - allowed / 2, 0.0, 1 - allowed), allowed};
  }

  double on_scale(double height_in_view) const { return bottom + height_in_view * span; }
  double in_view(double height_on_scale) const { return (height_on_scale - bottom) / span; }

  /// A factor above 1 goes closer. What lies at `height` in the view stays there.
  FrequencyView zoomed(double factor, double height) const {
    const double next = std::clamp(span / factor, kLeastSpan, 1.0);
    return around(on_scale(height) + (0.5 - height) * next, next);
  }
  /// Upwards, by that share of the view.
  FrequencyView scrolled(double share) const { return around(on_scale(0.5 + share), span); }

  bool operator==(const FrequencyView&) const = default;
};

}  // namespace unbraid
