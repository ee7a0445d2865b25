#pragma once

#include <QBoxLayout>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <functional>
#include <initializer_list>
#include <variant>

// The stock controls as the window uses them. A role picks a look from resources/window.qss.

namespace unbraid {

void set_role(QWidget* widget, const char* role);

/// Never reads its text as markup.
QLabel* make_label(const QString& text = {}, const char* role = nullptr);
QLabel* make_paragraph(const QString& text = {}, const char* role = "dim");

/// Enter presses it, since Space belongs to the transport; and a click does not take the focus.
QPushButton* make_button(const QString& text, const char* role = nullptr, const QIcon& icon = {});
/// A button with only a symbol, named for the tooltip and for screen readers.
QPushButton* make_tool(const char* symbol_name, const QString& name, const char* role = "tool");
/// A button that stands for `action`, with its text or with only its icon.
QPushButton* make_action_button(QAction* action, const char* role);

QComboBox* make_combo(const QString& name);
/// It reports a typed value only once it is complete.
QDoubleSpinBox* make_number(const QString& name, double lowest, double highest, int decimals,
                            const QString& suffix = {});
/// From 0 to kProgressSteps.
QProgressBar* make_progress(const QString& name);
constexpr int kProgressSteps = 1000;
QWidget* make_divider();

/// Buttons and shortcuts leave the focus where it is, so a field would not hear that typing has ended. This
/// calls `commit` before either acts.
void commit_before_commands(QWidget* field, std::function<void()> commit);

/// Sets a value without the signal that a user's change would send.
template <class Control, class Value>
void show_value(Control* control, Value value) {
  const QSignalBlocker quiet(control);
  if (control->value() != value) control->setValue(value);
}

/// A label that gives way to its neighbours, by leaving out the middle of its text.
class ElidedLabel final : public QLabel {
 public:
  explicit ElidedLabel(const QString& text = {}, const char* role = nullptr);
  QSize minimumSizeHint() const override { return {24, QLabel::minimumSizeHint().height()}; }

 protected:
  void paintEvent(QPaintEvent* event) override;
};

struct Stretch {};
/// A number is a gap of that many pixels.
using LayoutItem = std::variant<QWidget*, QLayout*, int, Stretch>;

QBoxLayout* row(std::initializer_list<LayoutItem> items, int spacing = 8, QMargins margins = {});
QBoxLayout* column(std::initializer_list<LayoutItem> items, int spacing = 8, QMargins margins = {});
QWidget* make_panel(const char* role, QLayout* layout);
/// Scrolls up and down only.
QWidget* make_scrolling(QLayout* layout);
/// Deletes everything in it.
void clear_layout(QLayout* layout);

}  // namespace unbraid
