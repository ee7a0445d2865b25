#include "dsp/mix/edited_stems.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "dsp/signal/stft.h"

namespace unbraid {
namespace {

constexpr int kEdgesPerSecond = 100;
constexpr int kColumnsPerWindow = 4;
/// The sum of the squares of Hann windows that overlap four times.
constexpr float kWindowOverlap = 1.5F;
constexpr double kBandEdgeBins = 3;

float smooth_step(double x) {
  x = std::clamp(x, 0.0, 1.0);
  return static_cast<float>(x * x * (3 - 2 * x));
}

/// The share of the selected sound that an edit takes out of its stem at `frame`. Negative: it adds some.
float share_taken(const Edit& edit, Frame frame) {
  const FrameRange range = edit.selection.range;
  const auto progress = [&] {
    return static_cast<double>(frame - range.start) / static_cast<double>(range.length());
  };
  switch (edit.kind) {
    case Edit::Kind::move:
      return edit.amount;
    case Edit::Kind::gain:
      return 1 - gain_from_db(edit.gain_db);
    case Edit::Kind::fade_in:
      return 1 - smooth_step(progress());
    case Edit::Kind::fade_out:
      return smooth_step(progress());
    case Edit::Kind::silence:
      break;
  }
  return 1;
}

/// A band that reaches either end of the spectrum has no soft edge there.
float band_weight(const Band& band, double hertz, double bin_hertz, double nyquist) {
  const double edge = kBandEdgeBins * bin_hertz;
  const float above_low = band.low_hz <= 0 ? 1 : smooth_step((hertz - band.low_hz) / edge + 0.5);
  const float below_high = band.high_hz >= nyquist ? 1 : smooth_step((band.high_hz - hertz) / edge + 0.5);
  return above_low * below_high;
}

/// 0 where the source is at least as loud as the target, rising to 1 where the target has twice its power.
float dominance(float source_power, float target_power) {
  return target_power > source_power ? smooth_step(2 - 2 * source_power / target_power) : 0;
}

}  // namespace

EditedStems::EditedStems(AudioSource& stems, const StemLayout& layout, std::span<const Edit> edits,
                         Singers singers)
    : stems_(stems),
      shape_(stems.shape()),
      stem_channels_(shape_.channels / layout.leaf_count()),
      singers_(std::move(singers)),
      vocals_(layout.leaves_with(Role::vocals)),
      window_frames_(std::bit_ceil(static_cast<unsigned>(std::max(shape_.rate / 24, 64)))) {  // about 45 ms
  for (const Edit& edit : edits) {
    if (edit.bypassed) continue;
    const bool moves = edit.kind == Edit::Kind::move;
    const Leaves targets = layout.leaves_under(edit.target);
    if (moves && targets.empty()) continue;
    const std::optional<int> to = moves ? std::optional(targets.front()) : std::nullopt;
    const FrameRange range = edit.selection.range.within({0, shape_.frames});
    if (range.empty()) continue;
    const bool spectral = edit.selection.band || (moves && edit.bleed_only);
    const Frame spill = spectral ? window_frames_ + window_frames_ / kColumnsPerWindow : 0;
    for (const int from : layout.leaves_under(edit.selection.stem)) {
      if (to == from) continue;
      if (!spectral || passes_.empty() || !passes_.back().spectral) passes_.push_back({spectral});
      passes_.back().steps.push_back({edit, from, to, {range.start - spill, range.end + spill}});
    }
  }
}

FrameRange EditedStems::Pass::reach_in(FrameRange range) const {
  FrameRange hull;
  for (const Step& step : steps) {
    if (!step.reach.overlaps(range)) continue;
    hull = hull.empty()
               ? step.reach
               : FrameRange{std::min(hull.start, step.reach.start), std::max(hull.end, step.reach.end)};
  }
  return hull;
}

/// Backwards from the result. A spectral pass needs a window more on each side; but if it holds the start of
/// that from the last read, the passes before it only go on from where they stopped.
std::vector<EditedStems::Visit> EditedStems::plan_visits(FrameRange& needed) {
  std::vector<Visit> visits;
  for (auto pass = passes_.rbegin(); pass != passes_.rend() && !needed.empty(); ++pass) {
    const FrameRange reach = pass->reach_in(needed);
    if (reach.empty() && !pass->held.contains(needed.start)) {
      pass->held = {};
      pass->held_audio = {};
      continue;
    }
    Visit visit{&*pass, needed, needed, needed.start};
    if (pass->spectral && !reach.empty()) {
      visit.input = {std::clamp(reach.start, needed.start - window_frames_, needed.start),
                     std::clamp(reach.end, needed.end, needed.end + window_frames_)};
    }
    const bool goes_on = pass->held.contains(visit.input.start);
    visit.fresh = goes_on ? pass->held.end : visit.input.start;
    visit.input.end = std::max(visit.input.end, visit.fresh);
    needed = {visit.fresh, visit.input.end};
    visits.push_back(visit);
  }
  std::ranges::reverse(visits);
  return visits;
}

void EditedStems::visit_spectral(const Visit& visit, Frame start, AudioView audio) {
  Pass& pass = *visit.pass;
  const auto part = [&](FrameRange range) { return audio.frame_range(range.start - start, range.length()); };
  if (const FrameRange known{visit.input.start, visit.fresh}; !known.empty()) {
    copy(pass.held_audio.view().frame_range(known.start - pass.held.start, known.length()), part(known));
  }
  pass.held = {std::max(visit.input.start, visit.result.end - window_frames_), visit.input.end};
  copy(part(pass.held), pass.held_audio.reshape(audio.channels(), pass.held.length()));
  if (pass.reach_in(visit.result).empty()) return;
  const FrameRange around{visit.result.start - window_frames_, visit.result.end + window_frames_};
  edit_spectra(pass, around.start, part(around), visit.result);
}

void EditedStems::read_inside(Frame start, AudioView out) {
  FrameRange needed{start, start + out.frames()};
  FrameRange whole = needed;
  const std::vector<Visit> visits = plan_visits(needed);
  for (const Visit& visit : visits) {
    if (!visit.pass->spectral) continue;
    whole = {std::min(whole.start, visit.result.start - window_frames_),
             std::max({whole.end, visit.result.end + window_frames_, visit.input.end})};
  }
  const bool in_place = whole.length() == out.frames();
  const AudioView audio = in_place ? out : input_.reshape(shape_.channels, whole.length());
  const auto part = [&](FrameRange range) {
    return audio.frame_range(range.start - whole.start, range.length());
  };
  stems_.read(needed.start, part(needed));
  for (const Visit& visit : visits) {
    if (visit.pass->spectral) {
      visit_spectral(visit, whole.start, audio);
    } else {
      edit_samples(visit.pass->steps.front(), visit.result.start, part(visit.result));
    }
  }
  if (!in_place) copy(part({start, start + out.frames()}), out);
  for (const int leaf : vocals_)
    singers_.apply(shape_.rate, start, out.channel_range(leaf * stem_channels_, stem_channels_));
}

void EditedStems::edit_samples(const Step& step, Frame start, AudioView audio) const {
  const FrameRange whole = step.reach;
  const auto edge =
      static_cast<double>(std::clamp<Frame>(whole.length() / 2, 1, shape_.rate / kEdgesPerSecond + 1));
  const FrameRange part = whole.within({start, start + audio.frames()});
  for (Frame frame = part.start; frame < part.end; ++frame) {
    float share = share_taken(step.edit, frame);
    // At an end of the song there is nothing to blend with.
    if (whole.start > 0) share *= smooth_step(static_cast<double>(frame - whole.start + 1) / edge);
    if (whole.end < shape_.frames) share *= smooth_step(static_cast<double>(whole.end - frame) / edge);
    for (int channel = 0; channel < stem_channels_; ++channel) {
      float& sample = audio[step.from * stem_channels_ + channel][frame - start];
      const float taken = sample * share;
      sample -= taken;
      if (step.to) audio[*step.to * stem_channels_ + channel][frame - start] += taken;
    }
  }
}

std::span<Complex> EditedStems::spectrum(std::vector<Complex>& spectra, int channel) const {
  const Index bins = window_frames_ / 2 + 1;
  return std::span(spectra).subspan(channel * bins, bins);
}

void EditedStems::edit_spectra(const Pass& pass, Frame start, AudioView audio, FrameRange range) {
  if (!fft_) {
    fft_.emplace(window_frames_);
    window_ = hann_window(window_frames_);
    column_.resize(shape_.channels * fft_->bins().size());
    changes_.resize(column_.size());
  }
  const Frame hop = window_frames_ / kColumnsPerWindow;
  const float gain = 1 / (kWindowOverlap * static_cast<float>(window_frames_));
  const std::span<float> samples = fft_->samples();
  const AudioView added = added_.reshape(audio.channels(), audio.frames());
  silence(added);

  std::vector<bool> analysed;  // for each stem
  const FrameRange changed = range.within({0, shape_.frames});
  if (changed.empty()) return;
  for (Frame first = round_up(changed.start - window_frames_ + 1, hop); first < changed.end; first += hop) {
    analysed.assign(shape_.channels / stem_channels_, false);
    const auto analyse = [&](int stem) {
      if (analysed[stem]) return;
      analysed[stem] = true;
      for (int channel = stem * stem_channels_; channel < (stem + 1) * stem_channels_; ++channel) {
        std::ranges::transform(audio[channel].subspan(first - start, window_frames_), window_,
                               samples.begin(), std::multiplies{});
        fft_->forward();
        std::ranges::copy(fft_->bins(), spectrum(column_, channel).begin());
        std::ranges::fill(spectrum(changes_, channel), Complex{});
      }
    };
    // Columns that hang over an end of the song count as lying at that end.
    const Frame centre = std::clamp<Frame>(first + window_frames_ / 2, 0, shape_.frames - 1);
    for (const Step& step : pass.steps) {
      if (!step.edit.selection.range.overlaps({centre - hop / 2, centre + hop / 2})) continue;
      analyse(step.from);
      if (step.to) analyse(*step.to);
      edit_column(step, centre);
    }
    for (int channel = 0; channel < shape_.channels; ++channel) {
      if (!analysed[channel / stem_channels_]) continue;
      std::ranges::copy(spectrum(changes_, channel), fft_->bins().begin());
      fft_->inverse();
      const std::span<float> sum = added[channel].subspan(first - start, window_frames_);
      for (Frame frame = 0; frame < window_frames_; ++frame)
        sum[frame] += samples[frame] * window_[frame] * gain;
    }
  }
  add(added.frame_range(changed.start - start, changed.length()),
      audio.frame_range(changed.start - start, changed.length()));
}

void EditedStems::edit_column(const Step& step, Frame centre) {
  const Edit& edit = step.edit;
  const float column_share = share_taken(edit, centre);
  const double bin_hertz = static_cast<double>(shape_.rate) / static_cast<double>(window_frames_);
  const auto power = [&](int stem, Index bin) {
    float sum = 0;
    for (int channel = 0; channel < stem_channels_; ++channel)
      sum += std::norm(spectrum(column_, stem * stem_channels_ + channel)[bin]);
    return sum;
  };
  const auto change = [&](int channel, Index bin, Complex by) {
    spectrum(column_, channel)[bin] += by;
    spectrum(changes_, channel)[bin] += by;
  };
  for (Index bin = 0; bin <= window_frames_ / 2; ++bin) {
    float share = column_share;
    if (const auto& band = edit.selection.band)
      share *= band_weight(*band, static_cast<double>(bin) * bin_hertz, bin_hertz, shape_.rate / 2.0);
    if (share == 0) continue;
    if (step.to && edit.bleed_only) share *= dominance(power(step.from, bin), power(*step.to, bin));
    for (int channel = 0; channel < stem_channels_; ++channel) {
      const Complex taken = spectrum(column_, step.from * stem_channels_ + channel)[bin] * share;
      change(step.from * stem_channels_ + channel, bin, -taken);
      if (step.to) change(*step.to * stem_channels_ + channel, bin, taken);
    }
  }
}

}  // namespace unbraid
