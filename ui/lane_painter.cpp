#include "ui/lane_painter.h"

#include <QPainter>
#include <array>
#include <cmath>

#include "ui/theme.h"

namespace unbraid {
namespace {

/// Where a sample lies, in pixels from the top.
struct AmplitudeScale {
  float height;
  bool boost;

  float y_of(float sample) const {
    sample = std::clamp(sample, -1.0F, 1.0F);
    if (boost) sample = 2.6F * sample / (1 + 1.6F * std::abs(sample));
    return height / 2 * (1 - 0.92F * sample);
  }
};

QRgb mix_pixels(QRgb under, QRgb over, float share) {
  const auto weight = static_cast<unsigned>(share * 256);
  const auto part = [&](unsigned mask) {
    return (((under & mask) * (256 - weight) + (over & mask) * weight) >> 8) & mask;
  };
  return 0xff000000 | part(0xff00ff) | part(0x00ff00);
}

/// Fills one column from `top` to `bottom`, with smooth ends.
void fill_span(QRgb* column, Index stride, float top, float bottom, QRgb colour) {
  const auto first = static_cast<Index>(top);
  const auto last = static_cast<Index>(bottom);
  QRgb& top_pixel = column[first * stride];
  top_pixel = mix_pixels(top_pixel, colour, std::min(static_cast<float>(first + 1), bottom) - top);
  if (last == first) return;
  for (Index y = first + 1; y < last; ++y) column[y * stride] = colour;
  column[last * stride] = mix_pixels(column[last * stride], colour, bottom - static_cast<float>(last));
}

void paint_peaks(QImage& image, std::span<const Peak> peaks, AmplitudeScale scale, const LaneColours& colours,
                 bool with_body) {
  const QRgb outer = blend(colours.background, colours.sound, with_body ? 0.62 : 1).rgb();
  const QRgb inner = colours.sound.rgb();
  auto* const pixels = reinterpret_cast<QRgb*>(image.bits());
  const Index stride = image.bytesPerLine() / Index{sizeof(QRgb)};
  const auto half_line = static_cast<float>(image.devicePixelRatio()) / 2;
  for (Index x = 0; x < std::ssize(peaks); ++x) {
    const auto [low, high, rms] = peaks[x];
    const float top = std::max(scale.y_of(high) - half_line, 0.0F);
    const float bottom = std::min(scale.y_of(low) + half_line, scale.height - 0.01F);
    fill_span(pixels + x, stride, top, bottom, outer);
    const float body_top = std::max(top, scale.y_of(rms));
    const float body_bottom = std::min(bottom, scale.y_of(-rms));
    if (with_body && body_top < body_bottom) fill_span(pixels + x, stride, body_top, body_bottom, inner);
  }
}

/// One channel as a line through its samples, with a dot on each once they are far enough apart.
void paint_samples(QImage& image, std::span<const float> samples, Frame first, const Viewport& view,
                   AmplitudeScale scale, const QColor& colour) {
  const auto value_at = [&](Index x) {
    const double position = std::clamp(
        view.first() - static_cast<double>(first) + static_cast<double>(x) * view.frames_per_pixel(), 0.0,
        static_cast<double>(samples.size() - 1));
    const auto before = static_cast<std::size_t>(position);
    return std::lerp(samples[before], samples[std::min(before + 1, samples.size() - 1)],
                     static_cast<float>(position - std::floor(position)));
  };
  std::vector<Peak> line(image.width());
  for (Index x = 0; x < std::ssize(line); ++x)
    line[x] = {std::min(value_at(x), value_at(x + 1)), std::max(value_at(x), value_at(x + 1))};
  paint_peaks(image, line, scale, {colour, colour}, false);

  const double ratio = image.devicePixelRatio();
  if (view.frames_per_pixel() * ratio > 0.1) return;
  QPainter painter(&image);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(colour, 4.5, Qt::SolidLine, Qt::RoundCap));
  for (Frame frame = view.visible().start; frame < view.visible().end; ++frame)
    painter.drawPoint(QPointF(view.x_of(frame), scale.y_of(samples[frame - first])) / ratio);
}

std::array<QRgb, 256> level_colours(const LaneColours& colours) {
  constexpr double kFullColour = 0.72;
  std::array<QRgb, 256> table{};
  for (std::size_t level = 0; level < table.size(); ++level) {
    const double share = static_cast<double>(level) / 255;
    table[level] =
        share < kFullColour
            ? blend(colours.background, colours.sound, std::pow(share / kFullColour, 2)).rgb()
            : blend(colours.sound, colours.contrast, 0.85 * (share - kFullColour) / (1 - kFullColour)).rgb();
  }
  return table;
}

/// One line of pixels that lies between two rows of the tiles.
void paint_between_rows(QRgb* line, std::span<const std::uint8_t* const> columns, double row,
                        const std::array<QRgb, 256>& table) {
  const Index below = std::clamp<Index>(static_cast<Index>(row), 0, SpectrogramTile::kRows - 2);
  const auto share = static_cast<int>(256 * std::clamp(row - static_cast<double>(below), 0.0, 1.0));
  for (std::size_t x = 0; x < columns.size(); ++x) {
    const std::uint8_t* const levels = columns[x] + below * SpectrogramTile::kColumns;
    line[x] = table[(levels[0] * (256 - share) + levels[SpectrogramTile::kColumns] * share) / 256];
  }
}

}  // namespace

void paint_waveform(QImage& image, const LanePictures& pictures, int lane, const Viewport& view,
                    const LaneColours& colours, bool boost) {
  /// Closer than this many frames a pixel, single cycles show, and a body of mean level means nothing.
  constexpr double kBodyZoom = 48;
  image.fill(colours.background);
  const AmplitudeScale scale{static_cast<float>(image.height()), boost};
  if (const auto window = view.frames_per_pixel() < 1 ? pictures.samples(view) : nullptr) {
    for (int channel = pictures.lane_channels() - 1; channel >= 0; --channel) {
      paint_samples(image, window->audio[lane * pictures.lane_channels() + channel], window->range.start,
                    view, scale,
                    channel == 0 ? colours.sound : blend(colours.background, colours.sound, 0.45));
    }
  } else {
    paint_peaks(image, pictures.peaks(lane, view), scale, colours, view.frames_per_pixel() > kBodyZoom);
  }
}

void paint_spectrogram(QImage& image, const LanePictures& pictures, int lane, const Viewport& view,
                       FrequencyView frequencies, const LaneColours& colours) {
  static const SpectrogramTile blank;
  const auto tiles = pictures.tiles(lane, view);
  const Index width = image.width();
  std::vector<const std::uint8_t*> columns(width, blank.levels.data());
  for (const auto& tile : tiles) {
    const auto x_of = [&](Frame frame) {
      return static_cast<Index>(std::clamp(std::ceil(view.x_of(frame)), 0.0, view.width()));
    };
    for (Index x = x_of(tile->start()); x < x_of(tile->end()); ++x) {
      const double frames = view.first() + static_cast<double>(x) * view.frames_per_pixel() -
                            static_cast<double>(tile->start());
      columns[x] = &tile->levels[std::clamp<Index>(static_cast<Index>(frames) / tile->hop, 0,
                                                   SpectrogramTile::kColumns - 1)];
    }
  }
  const std::array<QRgb, 256> table = level_colours(colours);
  const auto row_at = [&](double y) {
    return frequencies.on_scale(1 - y / image.height()) * SpectrogramTile::kRows;
  };
  const bool magnified = row_at(0) - row_at(1) < 1;
  for (int y = 0; y < image.height(); ++y) {
    auto* const line = reinterpret_cast<QRgb*>(image.scanLine(y));
    if (magnified) {
      paint_between_rows(line, columns, row_at(y + 0.5) - 0.5, table);
      continue;
    }
    // The louder of the first and last rows under this line, so that a thin partial is not stepped over.
    const Index from = std::min(static_cast<Index>(row_at(y + 1)), SpectrogramTile::kRows - 1);
    const Index to = std::max(from, static_cast<Index>(row_at(y)) - 1);
    for (Index x = 0; x < width; ++x)
      line[x] = table[std::max(columns[x][from * SpectrogramTile::kColumns],
                               columns[x][to * SpectrogramTile::kColumns])];
  }
}

}  // namespace unbraid
