#pragma once

class QMainWindow;

namespace unbraid {

/// Lists every shortcut in the window's menus, and the keys and gestures that are in none.
void show_keys(QMainWindow& window);

}  // namespace unbraid
