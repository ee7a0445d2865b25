#pragma once

#include <QColor>
#include <QHash>
#include <QIcon>
#include <QList>
#include <string_view>

#include "dsp/signal/stem_layout.h"

class QStyle;

namespace unbraid {

/// One half of resources/theme.json.
struct Theme {
  bool dark = true;
  QColor window, panel, lane, control, control_hover, border;
  QColor text, text_dim, text_disabled;
  QColor accent, on_accent, playhead, mix;
  QColor success, warning, error;
  QHash<QString, QColor> roles;
  QList<QColor> spare_stems;

  QColor role(Role role) const;
  /// A role's main stem has the role's colour, a part of a stem a shade of its parent's, and any other a
  /// spare one. The stem with no name is the mix.
  QColor stem(const StemLayout& layout, std::string_view id) const;
};

using ThemeColour = QColor Theme::*;

const Theme& theme();
/// The style that lies under the style sheet.
QStyle* make_style();
/// Restyles the whole application.
void apply_theme(bool dark);

/// A symbol of resources/icons/symbols.svg, in whatever the theme is when it is drawn.
QIcon symbol(const char* name, ThemeColour colour = &Theme::text);
QIcon colour_dot(const QColor& colour);

QColor blend(const QColor& from, const QColor& to, double share);
QColor with_alpha(QColor colour, double alpha);

}  // namespace unbraid
