#pragma once

#include <QColor>
#include <QImage>

#include "dsp/view/lane_pictures.h"
#include "ui/frequency_view.h"

// These fill the whole of an RGB32 image, which is as wide as `view`. They write pixels themselves, since
// QPainter takes several times as long over thousands of columns.

namespace unbraid {

struct LaneColours {
  QColor background;
  QColor sound;
  QColor contrast;  // what the loudest parts tend towards
};

/// With `boost`, quiet sound is drawn larger, as suits a stem.
void paint_waveform(QImage& image, const LanePictures& pictures, int lane, const Viewport& view,
                    const LaneColours& colours, bool boost);

void paint_spectrogram(QImage& image, const LanePictures& pictures, int lane, const Viewport& view,
                       FrequencyView frequencies, const LaneColours& colours);

}  // namespace unbraid
