#include "dsp/mix/singers.h"

#include <algorithm>

#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid {
namespace {

constexpr int kHandoversPerSecond = 50;
/// A pause belongs to the voice that rings on in it, but for the breath that the next one takes.
constexpr double kBreathSeconds = 0.3;

/// Joins turns of one singer that touch, and drops whoever has none.
void tidy(Singers& singers) {
  std::vector<Turn> joined;
  for (const Turn& turn : singers.turns) {
    if (turn.range.empty()) continue;
    if (!joined.empty() && joined.back().singer == turn.singer &&
        joined.back().range.end == turn.range.start) {
      joined.back().range.end = turn.range.end;
    } else {
      joined.push_back(turn);
    }
  }
  for (auto singer = static_cast<int>(singers.people.size()); singer-- > 0;) {
    if (std::ranges::count(joined, singer, &Turn::singer) > 0) continue;
    singers.people.erase(singers.people.begin() + singer);
    for (Turn& turn : joined) turn.singer -= turn.singer > singer ? 1 : 0;
  }
  singers.turns = std::move(joined);
}

}  // namespace

void Singers::assign(FrameRange range, int singer) {
  std::vector<Turn> pieces{{range, singer}};
  for (const Turn& turn : turns) {
    pieces.push_back({{turn.range.start, std::min(turn.range.end, range.start)}, turn.singer});
    pieces.push_back({{std::max(turn.range.start, range.end), turn.range.end}, turn.singer});
  }
  std::ranges::sort(pieces, {}, [](const Turn& turn) { return turn.range.start; });
  turns = std::move(pieces);
  tidy(*this);
}

void Singers::merge(int from, int into) {
  for (Turn& turn : turns) {
    if (turn.singer == from) turn.singer = into;
  }
  tidy(*this);
}

Singers Singers::only(int singer) const {
  Singers alone = *this;
  for (int other = 0; other < std::ssize(people); ++other) alone.people[other].mute = other != singer;
  return alone;
}

bool Singers::mutes_anyone() const {
  return std::ranges::any_of(people, &Singer::mute);
}

std::string Singers::unused_name() const {
  for (int number = 1;; ++number) {
    if (std::string name = concat("Singer ", number); std::ranges::count(people, name, &Singer::name) == 0)
      return name;
  }
}

void Singers::apply(int rate, Frame start, AudioView vocals) const {
  if (turns.empty() || !mutes_anyone()) return;
  const auto gain_of = [this](const Turn& turn) { return people[turn.singer].mute ? Frame{0} : Frame{1}; };
  const Frame fade = rate / kHandoversPerSecond + 1;
  // The gain is a sum of one ramp for each handover, which holds however short a turn is. It is summed in
  // integers, so that it is the same however the reads are cut.
  Frame before = gain_of(turns.front());
  std::vector<Frame> ramps(vocals.frames());
  for (std::size_t index = 1; index < turns.size(); ++index) {
    const Frame step = gain_of(turns[index]) - gain_of(turns[index - 1]);
    const Frame pause = turns[index].range.start - turns[index - 1].range.end;
    const Frame breath = std::min(pause / 2, static_cast<Frame>(kBreathSeconds * rate));
    const Frame first = turns[index].range.start - breath - fade / 2 - start;
    if (first >= vocals.frames()) break;
    if (first + fade <= 0) {
      before += step;
    } else if (step != 0) {
      for (Frame frame = std::max<Frame>(first, 0); frame < vocals.frames(); ++frame)
        ramps[frame] += step * std::min(frame - first, fade);
    }
  }
  for (int channel = 0; channel < vocals.channels(); ++channel) {
    for (Frame frame = 0; frame < vocals.frames(); ++frame)
      vocals[channel][frame] *= static_cast<float>(before * fade + ramps[frame]) / static_cast<float>(fade);
  }
}

void Singers::validate() const {
  const auto refuse = [](const std::string& cause) { throw Error(cause, Error::Kind::usage); };
  if (std::ssize(people) > kMaxSingers) refuse(concat("there are more than ", kMaxSingers, " singers"));
  Frame end = 0;
  for (const auto& [range, singer] : turns) {
    if (singer < 0 || singer >= std::ssize(people))
      refuse(concat("the turn at frame ", range.start, " is of a singer who is not listed"));
    if (range.start < end || range.empty())
      refuse(concat("the turn from frame ", range.start, " to ", range.end, " is empty or out of order"));
    end = range.end;
  }
}

}  // namespace unbraid
