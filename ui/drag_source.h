#pragma once

#include <functional>

class QPushButton;

namespace unbraid {

/// Calls `start(true)` when the pointer drags from `button`, and `start(false)` when it is only clicked.
void make_drag_source(QPushButton* button, const std::function<void(bool held)>& start);

}  // namespace unbraid
