#include "ui/time_field.h"

#include "dsp/base/quantities.h"
#include "ui/controls.h"
#include "ui/text_format.h"

namespace unbraid {

TimeField::TimeField(const QString& name) {
  setAccessibleName(name);
  setToolTip(name);
  setAlignment(Qt::AlignCenter);
  setPlaceholderText("0:00.000");
  setFixedWidth(88);
  connect(this, &QLineEdit::editingFinished, this, [this] {
    const auto seconds = text() == shown_ ? std::nullopt : parse_clock(text().toStdString());
    setText(shown_);
    if (seconds) emit entered(*seconds);
  });
  commit_before_commands(this, [this] { emit editingFinished(); });
}

void TimeField::show_seconds(std::optional<double> seconds) {
  const QString next = seconds ? to_qt(clock_text(*seconds, 3)) : QString();
  if (next != shown_) setText(shown_ = next);
}

}  // namespace unbraid
