#include "app/cli/pipes.h"

#include <algorithm>
#include <cstdio>
#include <vector>

#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid::cli {
namespace {

constexpr std::int64_t kPipeBlock = 1 << 16;

}  // namespace

std::filesystem::path save_standard_input(const WorkFolder& folder, const std::stop_token& stop) {
  File file = File::open_to_write(folder.path() / "stdin");
  std::vector<std::byte> block(kPipeBlock);
  for (std::int64_t size = 0; std::feof(stdin) == 0;) {
    const std::size_t count = std::fread(block.data(), 1, block.size(), stdin);
    throw_if_stopped(stop);
    if (std::ferror(stdin) != 0) throw Error("standard input cannot be read");
    file.write(size, std::span(block).first(count));
    size += static_cast<std::int64_t>(count);
    if (size > kMaxPipedBytes)
      throw Error(concat("standard input is past the limit of ", kMaxPipedBytes >> 30, " GiB"));
  }
  return file.path();
}

void send_to_standard_output(const std::filesystem::path& path, const std::stop_token& stop) {
  const File file = File::open_to_read(path);
  std::vector<std::byte> block;
  bool sent = true;
  for (std::int64_t offset = 0; sent && offset < file.size(); offset += kPipeBlock) {
    throw_if_stopped(stop);
    block.resize(std::min(kPipeBlock, file.size() - offset));
    file.read(offset, block);
    sent = std::fwrite(block.data(), 1, block.size(), stdout) == block.size();
  }
  if (!sent || std::fflush(stdout) != 0) throw Error("cannot write to standard output");
}

}  // namespace unbraid::cli
