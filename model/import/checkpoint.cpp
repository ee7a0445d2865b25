#include "model/import/checkpoint.h"

#include <memory>
#include <optional>
#include <set>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "model/import/demucs_metadata.h"
#include "model/import/pickle.h"
#include "model/import/zip_archive.h"

namespace unbraid {
namespace {

constexpr int kMaxDictionaryDepth = 16;
constexpr std::size_t kMaxNameBytes = 1000;
constexpr std::size_t kMaxTensors = 50'000;
constexpr Index kMaxBytesUnpacked = kMaxModelValues * 4;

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

/// The bytes that `record` views in `storage`, in row-major order.
std::string gather_bytes(const TensorRecord& record, std::string_view storage) {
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
  return bytes;
}

TensorRecords tensors_of(const Pickle& pickle) {
  TensorRecords records;
  Index budget = kMaxPickleSteps;
  collect_tensors(pickle.root(), "", 1, budget, records);
  return records;
}

/// With its last slash. It has the name that the checkpoint was first saved under.
std::string folder_in(const ZipArchive& archive) {
  for (const std::string& name : archive.names()) {
    const std::size_t start = name.rfind('/') + 1;
    if (name.substr(start) == "data.pkl") return name.substr(0, start);
  }
  throw Error("is a zip file, but not a PyTorch checkpoint: it has no data.pkl");
}

/// Each tensor will read only the stretch of its storage that it views.
NamedTensors leave_in_archive(const TensorRecords& records, const std::shared_ptr<const ZipArchive>& archive,
                              const std::string& folder) {
  NamedTensors tensors;
  std::set<std::string_view> storages;
  Index values = 0;
  Index unpacked = 0;  // bytes, to read every tensor once
  for (const auto& [name, record] : records) {
    values += value_count(record.shape);
    check_model_size(values);
    const ZipArchive::Part part = archive->find(concat(folder, "data/", record.storage), kMaxBytesUnpacked);
    const Index end = reach_of(record) * bytes_of(record.type);
    const Index start = end > 0 ? record.offset * bytes_of(record.type) : 0;
    if (end > part.bytes) throw Error("a tensor lies outside its storage");
    const bool first_use = storages.insert(record.storage).second;
    unpacked += first_use || part.compressed ? part.bytes : end - start;
    if (unpacked > 2 * kMaxBytesUnpacked)
      throw Error(concat("its tensors are past the limit of ", 2 * kMaxBytesUnpacked, " bytes"));
    TensorRecord view = record;
    view.offset = 0;
    tensors[name] = {
        .shape = record.shape,
        .read_bytes = [=] { return gather_bytes(view, archive->read(part, start, end - start)); },
        .type = record.type};
  }
  return tensors;
}

}  // namespace

TensorRecords list_tensors(std::string_view pickle) {
  return tensors_of(Pickle(pickle));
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
  return {record.shape, decode_floats(gather_bytes(record, storage), record.type)};
}

Safetensors open_checkpoint(const std::filesystem::path& path, ChooseRecords choose) {
  const auto archive = std::make_shared<const ZipArchive>(path);
  const std::string folder = folder_in(*archive);
  const ZipArchive::Part part = archive->find(folder + "data.pkl", kMaxPickleBytes);
  const std::string bytes = archive->read(part, 0, part.bytes);
  const Pickle pickle(bytes);
  return {demucs_metadata(pickle.root()), leave_in_archive(choose(tensors_of(pickle)), archive, folder)};
}

NamedTensors read_checkpoint(const std::filesystem::path& path, ChooseRecords choose) {
  return read_all(open_checkpoint(path, choose).tensors);
}

}  // namespace unbraid
