#pragma once

#include <QColor>
#include <QHash>
#include <QIcon>
#include <QList>
#include <string_view>

class QStyle;

namespace unbraid {

/// One half of resources/theme.json.
struct Theme {
  bool dark = true;
  QColor window, panel, lane, control, control_hover, border;
  QColor text, text_dim, text_disabled;
  QColor accent, on_accent, playhead, mix;
  QColor success, warning, error;
  QHash<QString, QColor> stems;
  QList<QColor> spare_stems;

  /// `index` picks a spare colour for a stem that has none of its own. The stem with no name is the mix.
  QColor stem(std::string_view name, int index) const;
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
