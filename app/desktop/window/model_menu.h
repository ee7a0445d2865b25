#pragma once

#include <QMenu>

#include "app/desktop/window/models_controller.h"
#include "app/desktop/window/session.h"

namespace unbraid {

/// What a user knows a model by: "Quick", "Better", "Best", a job such as "Drum kit", or else its name.
QString model_title(const Services& services, const std::string& name);

/// Fills `menu` with the models by what they give, each with its time for a song of that length and any
/// download. `current` is ticked. `pick` is called with a model that may have yet to be downloaded.
void offer_models(QMenu& menu, const Services& services, double song_seconds, const std::string& current,
                  const std::function<void(const QString& name)>& pick);

}  // namespace unbraid
