#pragma once

#include <QWidget>

#include "app/engine/queue/saved_queue.h"

namespace unbraid {

/// A key and a mix for some rows of the queue. None if the user cancels.
std::optional<OwnSettings> ask_for_own_settings(QWidget* parent, const StemLayout& stems,
                                                const OwnSettings& current);

/// A preset's title, or else the text as it is.
QString own_mix_label(const std::string& mix, const StemLayout& stems);

}  // namespace unbraid
