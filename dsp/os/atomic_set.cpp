#include "dsp/os/atomic_set.h"

#include <string>
#include <vector>

#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid {
namespace {

/// What a set has committed so far.
struct Committed {
  std::vector<AtomicFile*> added;
  std::vector<std::string> staying;  // by name

  void withdraw() {
    for (AtomicFile* const file : added) {
      if (!file->withdraw()) staying.push_back(file->destination().filename().string());
    }
    added.clear();
  }

  Error with_what_stays(const Error& error) const {
    if (staying.empty()) return error;
    return Error(concat(error.what(), "; these were written all the same: ", join(staying, ", ")),
                 error.kind());
  }
};

bool commit_set(std::span<AtomicFile* const> files, bool replace) {
  Committed committed;
  try {
    for (AtomicFile* const file : files) {
      if (file->commit_new()) {
        committed.added.push_back(file);
      } else if (replace) {
        file->commit();
        committed.staying.push_back(file->destination().filename().string());
      } else {
        committed.withdraw();
        if (committed.staying.empty()) return false;
        throw file_error(file->destination(), "appeared while it was being written, and was kept");
      }
    }
    return true;
  } catch (const Error& error) {
    committed.withdraw();
    throw committed.with_what_stays(error);
  }
}

}  // namespace

bool commit_all_new(std::span<AtomicFile* const> files) {
  return commit_set(files, false);
}

void commit_all(std::span<AtomicFile* const> files) {
  commit_set(files, true);
}

}  // namespace unbraid
