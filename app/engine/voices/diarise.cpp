#include "app/engine/voices/diarise.h"

#include <algorithm>
#include <cmath>

#include "app/engine/voices/grouping.h"

// Windows slide over the sounding columns alone, so a position here counts those, and skips every pause.

namespace unbraid::voices {
namespace {

constexpr Index kWindow = 128;  // 1.6 s
constexpr Index kWindowHop = kWindow / kHopsPerWindow;
constexpr Index kHandoverReach = kWindow / 2;
/// A longer pause ends a turn.
constexpr Index kLongestPause = 3 * kColumnsPerSecond / 2;
constexpr Index kShortestTurn = kColumnsPerSecond / 5;

/// [windows, values].
std::vector<std::vector<float>> encode_windows(const Hearing& hearing, const Listener& listener) {
  const Index length = std::min(kWindow, std::ssize(hearing.sounding));
  std::vector<std::vector<float>> vectors((std::ssize(hearing.sounding) - length) / kWindowHop + 1);
  Workspace workspace(listener.workers);
  workspace.for_each(std::ssize(vectors), [&](Index window, Workspace& local) {
    const auto columns = std::span(hearing.sounding).subspan(window * kWindowHop, length);
    vectors[window] = hearing.encode(columns, listener.encoder, local);
  });
  return vectors;
}

/// Where the voice changes before `window`. Singers mostly hand over in a pause, so one nearby draws it
/// there.
Index handover_before(Index window, std::span<const Index> sounding) {
  const Index middle = window * kWindowHop + (kWindow - kWindowHop) / 2;
  const auto appeal = [&](Index position) {
    const auto pause = static_cast<double>(sounding[position] - sounding[position - 1]);
    return std::log(pause) - 2 * static_cast<double>(std::abs(position - middle)) / kWindowHop;
  };
  Index best = middle;
  for (Index position = middle - kHandoverReach; position < middle + kHandoverReach; ++position) {
    if (appeal(position) > appeal(best)) best = position;
  }
  return best;
}

/// In columns, and with the groups' numbers.
std::vector<Turn> turns_of(const std::vector<int>& groups, std::span<const Index> sounding) {
  std::vector<int> owners(sounding.size(), groups.front());
  for (Index window = 1; window < std::ssize(groups); ++window) {
    if (groups[window] != groups[window - 1])
      std::fill(owners.begin() + handover_before(window, sounding), owners.end(), groups[window]);
  }
  std::vector<Turn> turns;
  for (Index position = 0; position < std::ssize(sounding); ++position) {
    const Index column = sounding[position];
    if (turns.empty() || turns.back().singer != owners[position] ||
        column - turns.back().range.end > kLongestPause)
      turns.push_back({{column}, owners[position]});
    turns.back().range.end = column + 1;
  }
  std::erase_if(turns, [](const Turn& turn) { return turn.range.length() < kShortestTurn; });
  return turns;
}

}  // namespace

Singers find_singers(const Vocal& vocal, const Listener& listener, std::optional<int> count) {
  const std::optional<Hearing> hearing = hear(vocal, listener);
  if (!hearing) return {};
  const std::vector<std::vector<float>> windows = encode_windows(*hearing, listener);
  std::vector<float> vectors;
  for (const std::vector<float>& window : windows)
    vectors.insert(vectors.end(), window.begin(), window.end());
  const std::vector<int> groups =
      group_windows(vectors, std::ssize(windows.front()), count, listener.workers.stop);

  const AudioShape shape = vocal.stems.shape();
  const auto frame_of = [&](Index column) {
    return std::min<Frame>(column * shape.rate / kColumnsPerSecond, shape.frames);
  };
  Singers singers;
  std::vector<int> entrances;  // the groups, in the order in which they come in
  for (const auto& [columns, group] : turns_of(groups, hearing->sounding)) {
    const auto singer = static_cast<int>(std::ranges::find(entrances, group) - entrances.begin());
    if (singer == std::ssize(entrances)) {
      entrances.push_back(group);
      singers.people.push_back({singers.unused_name()});
    }
    singers.turns.push_back({{frame_of(columns.start), frame_of(columns.end)}, singer});
  }
  return singers;
}

}  // namespace unbraid::voices
