#include "model/import/zip_archive.h"

#include <zip.h>

#include <algorithm>

#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid {

// libzip takes UTF-8 on Windows.
ZipArchive::ZipArchive(const std::filesystem::path& path)
    : zip_(zip_open(reinterpret_cast<const char*>(path.u8string().c_str()), ZIP_RDONLY, nullptr),
           zip_discard) {
  if (!zip_) throw Error("the checkpoint is cut off or damaged: its zip directory cannot be read");
}

std::vector<std::string> ZipArchive::names() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> names;
  for (zip_int64_t index = 0; index < zip_get_num_entries(zip_.get(), 0); ++index) {
    if (const char* const name = zip_get_name(zip_.get(), index, 0)) names.emplace_back(name);
  }
  return names;
}

ZipArchive::Part ZipArchive::find(const std::string& name, Index max_bytes) const {
  const std::scoped_lock lock(mutex_);
  zip_stat_t status;
  if (zip_stat(zip_.get(), name.c_str(), 0, &status) != 0)
    throw Error(concat("its part ", printable(name), " is missing"));
  if (status.size > static_cast<zip_uint64_t>(max_bytes))
    throw Error(concat("its part ", printable(name), " is past the limit of ", max_bytes, " bytes"));
  return {.name = name,
          .index = status.index,
          .bytes = static_cast<Index>(status.size),
          .compressed = status.comp_method != ZIP_CM_STORE};
}

std::string ZipArchive::read(const Part& part, Index offset, Index count) const {
  constexpr Index kPieceBytes = 256 << 10;
  const std::scoped_lock lock(mutex_);
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(zip_.get(), part.index, 0),
                                                                zip_fclose);
  const auto damaged = [&](std::string_view cause) {
    return Error(concat("its part ", printable(part.name), " is damaged: ", cause));
  };
  if (!file) throw damaged(zip_strerror(zip_.get()));

  const bool whole = part.compressed || !tested_.contains(part.index);
  if (!whole && zip_fseek(file.get(), offset, SEEK_SET) != 0) throw damaged(zip_file_strerror(file.get()));
  // The checksum is tested by the read that meets the end.
  const Index end = whole ? part.bytes + 1 : offset + count;
  std::string piece(std::min(kPieceBytes, end), '\0');
  std::string bytes;  // it grows with what is there, since the part's size may be a lie
  for (Index position = whole ? 0 : offset; position < end;) {
    const Index got = zip_fread(file.get(), piece.data(), std::min(std::ssize(piece), end - position));
    if (got < 0) throw damaged(zip_file_strerror(file.get()));
    if (got == 0) break;
    const Index first = std::clamp<Index>(offset - position, 0, got);
    const Index last = std::clamp<Index>(offset + count - position, 0, got);
    bytes.append(piece, first, last - first);
    position += got;
  }
  if (std::ssize(bytes) != count) throw damaged("it is cut off");
  tested_.insert(part.index);
  return bytes;
}

}  // namespace unbraid
