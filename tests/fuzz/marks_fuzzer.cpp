// libFuzzer's entry point for the parsers of dsp/io, which are given the same bytes in turn. None may throw.

#include <cstdint>
#include <cstdlib>

#include "dsp/io/chunks.h"
#include "dsp/io/header_repair.h"
#include "dsp/io/lrc.h"
#include "dsp/io/recorder_chunks.h"
#include "dsp/io/serato.h"
#include "dsp/io/srt.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace unbraid;
  const std::string bytes(data, data + size);
  const Retiming retiming{.start = 1, .end = 100, .speed = 0.25};
  std::string text = bytes;
  retime_lrc(text, retiming);
  lrc_text(parse_lrc(bytes));
  lrc_text(parse_srt(bytes));
  text = bytes;
  retime_serato_grid(text, retiming);
  text = bytes;
  retime_serato_cues(text, retiming);
  if (!text.empty() && serato_object_from_field(kSeratoCuesName, serato_field(kSeratoCuesName, text)) != text)
    std::abort();
  serato_cues_from_object(bytes);

  static File file = File::scratch();
  file.write(0, bytes);
  file.resize(std::ssize(bytes));
  for (const char* container : {"wav", "mp3"}) header_repair_for(file, container);
  find_box(file, "moov", 0, file.size());
  Tags tags{.marks = read_marker_chunks(file, 8000)};
  read_broadcast_chunk(file, tags);
  wav_marker_chunks(tags.marks, {8000, 1, 80'000});
  aiff_marker_chunk(tags.marks, {8000, 1, 80'000});
  return 0;
}
