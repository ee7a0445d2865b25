// Splits a song as the command line does, on two threads, and prints the seconds that the network took.
// Usage: bench_song MODEL SONG. The stems go to ./separated.

#include <chrono>
#include <iostream>

#include "app/engine/batch/batch.h"
#include "model/import/obtain.h"

namespace unbraid::bench {
namespace {

/// On two threads, chunks run one at a time.
class TimedNetwork final : public Network {
 public:
  explicit TimedNetwork(std::shared_ptr<const Network> network) : network_(std::move(network)) {}

  const NetworkInfo& info() const override { return network_->info(); }
  void separate(ConstAudioView mix, AudioView stems, Workspace& workspace) const override {
    const auto start = std::chrono::steady_clock::now();
    network_->separate(mix, stems, workspace);
    elapsed += std::chrono::steady_clock::now() - start;
  }

  mutable std::chrono::duration<double> elapsed{};

 private:
  std::shared_ptr<const Network> network_;
};

int split_song(const std::string& name, const std::filesystem::path& song) {
  Model model = obtain_model(ModelStore(), {name}, {.offline = true}).model;
  const auto timed = std::make_shared<TimedNetwork>(model.networks.front().network);
  model.networks.front().network = timed;
  ThreadPool pool(2);
  const Input input{.file = song, .track = song.stem()};
  const BatchSummary summary =
      run_batch(plan_batch({&input, 1}, {}, model), {&pool}, [](const BatchEvent&) {});
  std::cout << timed->elapsed.count() << '\n';
  return summary.done == 1 ? 0 : 1;
}

}  // namespace
}  // namespace unbraid::bench

int main(int count, char** arguments) try {
  if (count != 3) throw std::invalid_argument("usage: bench_song MODEL SONG");
  return unbraid::bench::split_song(arguments[1], arguments[2]);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
