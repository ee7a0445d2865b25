#pragma once

#include <string>
#include <vector>

#include "dsp/mix/arrangement.h"

namespace unbraid {

/// An Arrangement with unlimited undo and redo.
class History {
 public:
  explicit History(Arrangement first = {}) : steps_{{"", std::move(first)}} {}

  const Arrangement& current() const { return steps_[now_].arrangement; }

  /// Makes `next` current, under a name for the Undo menu, and forgets what could be redone. With `gesture`,
  /// it joins the step before if that has the same name and was part of a gesture, so a drag is one step.
  void change(std::string name, Arrangement next, bool gesture = false);
  /// The next change starts a step of its own.
  void end_gesture() { in_gesture_ = false; }

  /// Empty if there is nothing to undo, or to redo.
  std::string undo_name() const { return steps_[now_].name; }
  std::string redo_name() const { return now_ + 1 < steps_.size() ? steps_[now_ + 1].name : ""; }
  void undo();
  void redo();

 private:
  struct Step {
    std::string name;
    Arrangement arrangement;
  };

  std::vector<Step> steps_;
  std::size_t now_ = 0;
  bool in_gesture_ = false;
};

/// The ranges in which two lists of edits may sound different.
std::vector<FrameRange> changed_ranges(const std::vector<Edit>& before, const std::vector<Edit>& after);

}  // namespace unbraid
