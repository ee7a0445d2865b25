#pragma once

class QWidget;

namespace unbraid {

class RemoteControl;

/// Lets the user give each command a pedal, by pressing it.
void set_up_foot_switch(RemoteControl& remote, QWidget* parent);

}  // namespace unbraid
