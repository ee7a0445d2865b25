#include "model/import/checkpoint.h"

#include <zip.h>

#include <memory>
#include <optional>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "model/import/pickle.h"

namespace unbraid {
namespace {

constexpr int kMaxDictionaryDepth = 16;
constexpr std::size_t kMaxNameBytes = 1000;
constexpr std::size_t kMaxTensors = 50'000;

const PickleValue& item(const PickleValue& value, std::size_t index) {
  if (index >= value.items.size()) throw Error("its pickle describes a tensor in an unknown way");
  return *value.items[index];
}

bool is_call_of(const PickleValue& value, std::string_view function) {
  return value.kind == PickleValue::Kind::call && item(value, 0).module == "torch._utils" &&
         item(value, 0).text == function;
}

Shape integers_of(const PickleValue& sequence) {
  if (std::ssize(sequence.items) > kMaxTensorRank)
    throw Error(concat("a tensor has more than ", kMaxTensorRank, " dimensions"));
  Shape integers;
  for (const PickleValue* value : sequence.items) integers.push_back(value->integer);
  return integers;
}

std::optional<FloatType> float_type_of(std::string_view storage_class) {
  if (storage_class == "FloatStorage") return FloatType::float32;
  if (storage_class == "HalfStorage") return FloatType::float16;
  if (storage_class == "BFloat16Storage") return FloatType::bfloat16;
  if (storage_class == "DoubleStorage") return FloatType::float64;
  return std::nullopt;
}

std::optional<TensorRecord> as_tensor(const PickleValue& value) {
  const PickleValue& tensor = is_call_of(value, "_rebuild_parameter") ? item(item(value, 1), 0) : value;
  if (!is_call_of(tensor, "_rebuild_tensor_v2")) return std::nullopt;
  const PickleValue& arguments = item(tensor, 1);            // storage, offset, shape, strides
  const PickleValue& storage = item(item(arguments, 0), 0);  // "storage", class, key, device, size
  const auto type = float_type_of(item(storage, 1).text);
  if (!type) return std::nullopt;
  return TensorRecord{std::string(item(storage, 2).text.substr(0, kMaxNameBytes)), *type,
                      item(arguments, 1).integer, integers_of(item(arguments, 2)),
                      integers_of(item(arguments, 3))};
}

/// `budget` counts down, since a pickle can refer to one dictionary any number of times.
void collect_tensors(const PickleValue& dictionary, const std::string& prefix, int depth, Index& budget,
                     TensorRecords& records) {
  if (depth > kMaxDictionaryDepth)
    throw Error(concat("its pickle is nested past the limit of ", kMaxDictionaryDepth, " levels"));
  for (std::size_t index = 0; index + 1 < dictionary.entries.size(); index += 2) {
    if (--budget < 0 || records.size() > kMaxTensors)
      throw Error(concat("its pickle is past the limit of ", kMaxTensors, " tensors"));
    const PickleValue& key = *dictionary.entries[index];
    const PickleValue& value = *dictionary.entries[index + 1];
    if (key.kind != PickleValue::Kind::text || prefix.size() + key.text.size() > kMaxNameBytes) continue;
    if (auto record = as_tensor(value)) {
      records.insert_or_assign(concat(prefix, key.text), std::move(*record));
    } else if (!value.entries.empty()) {
      collect_tensors(value, concat(prefix, key.text, '.'), depth + 1, budget, records);
    }
  }
}

/// How many values of its storage a record reaches.
Index reach_of(const TensorRecord& record) {
  if (value_count(record.shape) == 0) return 0;
  const auto check = [](Index value) {
    if (value < 0) throw Error("a tensor lies outside its storage");
    check_model_size(value);
    return value;
  };
  if (record.strides.size() != record.shape.size()) throw Error("a tensor's strides do not match its shape");
  Index reach = check(record.offset) + 1;
  for (std::size_t axis = 0; axis < record.shape.size(); ++axis)
    check(reach += (record.shape[axis] - 1) * check(record.strides[axis]));
  return reach;
}

class ZipArchive {
 public:
  explicit ZipArchive(const std::filesystem::path& path)
      : zip_(zip_open(path.c_str(), ZIP_RDONLY, nullptr), zip_discard) {
    if (!zip_) throw Error("the checkpoint is cut off or damaged: its zip directory cannot be read");
  }

  /// With its last slash. It has the name that the checkpoint was first saved under.
  std::string folder() const {
    for (zip_int64_t index = 0; index < zip_get_num_entries(zip_.get(), 0); ++index) {
      const char* const name = zip_get_name(zip_.get(), index, 0);
      std::filesystem::path entry = name != nullptr ? name : "";
      if (entry.filename() == "data.pkl") return entry.remove_filename();
    }
    throw Error("is a zip file, but not a PyTorch checkpoint: it has no data.pkl");
  }

  std::string read(const std::string& name, Index max_bytes) const {
    zip_stat_t status;
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen(zip_.get(), name.c_str(), 0),
                                                                  zip_fclose);
    if (!file || zip_stat(zip_.get(), name.c_str(), 0, &status) != 0)
      throw Error(concat("its part ", printable(name), " is missing"));
    if (status.size > static_cast<zip_uint64_t>(max_bytes)) {
      throw Error(concat("its part ", printable(name), " is past the limit of ", max_bytes, " bytes"));
    }
    // In pieces, since the size may be a lie. The checksum is tested by the read that meets the end.
    constexpr Index kPiece = 1 << 20;
    std::string bytes;
    for (zip_int64_t count = 1; count > 0;) {
      const Index done = std::ssize(bytes);
      bytes.resize(std::min(done + kPiece, static_cast<Index>(status.size) + 1));
      count = zip_fread(file.get(), &bytes[done], bytes.size() - done);
      if (count < 0)
        throw Error(concat("its part ", printable(name), " is damaged: ", zip_file_strerror(file.get())));
      bytes.resize(done + count);
    }
    return bytes;
  }

 private:
  std::unique_ptr<zip_t, decltype(&zip_discard)> zip_;
};

}  // namespace

TensorRecords list_tensors(std::string_view pickle) {
  TensorRecords records;
  Index budget = kMaxPickleSteps;
  collect_tensors(Pickle(pickle).root(), "", 1, budget, records);
  return records;
}

TensorRecords records_under(const TensorRecords& records, std::string_view prefix) {
  TensorRecords inner;
  for (const auto& [name, record] : records) {
    if (name.starts_with(prefix)) inner.emplace(name.substr(prefix.size()), record);
  }
  return inner;
}

std::string_view without_wrappers(std::string_view name) {
  while (name.starts_with("module.") || name.starts_with("_orig_mod."))
    name.remove_prefix(name.find('.') + 1);
  return name;
}

StoredTensor gather_tensor(const TensorRecord& record, std::string_view storage) {
  const Index size = bytes_of(record.type);
  const Index reach = reach_of(record);
  const Index count = value_count(record.shape);
  // A tensor that repeats its values could make a small file fill the memory, and weights never do.
  if (std::max(reach, count) * size > std::ssize(storage)) throw Error("a tensor lies outside its storage");
  std::string bytes;
  bytes.reserve(count * size);
  const bool runs = !record.shape.empty() && count > 0 && record.strides.back() == 1;
  const Index run = runs ? record.shape.back() : 1;
  for (Index first = 0; first < count; first += run) {
    Index offset = record.offset;
    for (Index axis = std::ssize(record.shape) - 1, rest = first; axis >= 0; rest /= record.shape[axis--]) {
      offset += rest % record.shape[axis] * record.strides[axis];
    }
    bytes += storage.substr(offset * size, run * size);
  }
  return {record.shape, decode_floats(bytes, record.type)};
}

NamedTensors read_checkpoint(const std::filesystem::path& path,
                             FunctionRef<TensorRecords(const TensorRecords&)> choose) {
  const ZipArchive archive(path);
  const std::string folder = archive.folder();
  const TensorRecords records = choose(list_tensors(archive.read(folder + "data.pkl", kMaxPickleBytes)));

  std::map<std::string, std::vector<std::string>> names_by_storage;
  Index values = 0;
  for (const auto& [name, record] : records) {
    check_model_size(values += value_count(record.shape));
    names_by_storage[record.storage].push_back(name);
  }
  NamedTensors tensors;
  Index bytes_left = kMaxModelValues * bytes_of(FloatType::float32);
  for (const auto& [key, names] : names_by_storage) {
    const std::string storage = archive.read(concat(folder, "data/", key), bytes_left);
    bytes_left -= std::ssize(storage);
    for (const std::string& name : names) tensors[name] = gather_tensor(records.at(name), storage);
  }
  return tensors;
}

}  // namespace unbraid
