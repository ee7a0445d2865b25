#include "app/engine/voices/singer_stems.h"

#include "dsp/signal/summed_stems.h"

namespace unbraid::voices {

AudioShape SingerStems::shape() const {
  AudioShape shape = vocal_.stems.shape();
  shape.channels = shape.channels / vocal_.stem_count * static_cast<int>(singers_.people.size());
  return shape;
}

void SingerStems::read_inside(Frame start, AudioView out) {
  const AudioShape source = vocal_.stems.shape();
  const int channels = source.channels / vocal_.stem_count;
  vocal_.stems.read(start, stems_.reshape(source.channels, out.frames()));
  for (int singer = 0; singer < std::ssize(singers_.people); ++singer) {
    const AudioView own = out.channel_range(singer * channels, channels);
    silence(own);
    add_groups(stems_, {&vocal_.sung, 1}, own);
    singers_.only(singer).apply(source.rate, start, own);
  }
}

}  // namespace unbraid::voices
