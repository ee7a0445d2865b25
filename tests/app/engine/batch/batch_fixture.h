#pragma once

#include <gmock/gmock.h>

#include "app/engine/batch/batch.h"
#include "tests/support/audio_files.h"
#include "tests/support/files.h"
#include "tests/support/gain_model.h"

namespace unbraid::test {

/// Runs batches in a folder of its own, with a model whose stems are known shares of the mix.
struct BatchBench {
  using Kind = BatchEvent::Kind;
  using Paths = std::vector<std::filesystem::path>;

  std::filesystem::path song(const std::filesystem::path& name, unsigned seed = 1) const {
    return write_audio(folder / name, glide(2, 3000, 44100, seed));
  }

  Plan plan(const Paths& paths) const { return plan_batch(find_inputs(paths), options, model); }

  BatchSummary run(const Paths& paths) {
    events.clear();
    return run_batch(plan(paths), {}, [this](const BatchEvent& event) { events.push_back(event); });
  }

  /// Those of the latest run.
  std::vector<BatchEvent> events_of(Kind kind) const {
    std::vector<BatchEvent> found = events;
    std::erase_if(found, [kind](const BatchEvent& event) { return event.kind != kind; });
    return found;
  }

  TemporaryFolder folder;
  std::filesystem::path out = folder / "out/gains";
  std::shared_ptr<GainNetwork> network = std::make_shared<GainNetwork>(
      std::vector<std::string>{"drums", "bass", "other", "vocals"}, std::vector{0.1F, 0.2F, 0.3F, 0.4F});
  Model model = model_of("gains", network);
  BatchOptions options{.folder = folder / "out"};
  std::vector<BatchEvent> events;
};

}  // namespace unbraid::test
