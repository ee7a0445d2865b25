#include "ui/controls.h"

#include <QAction>
#include <QCoreApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollArea>
#include <QStyle>
#include <QStyledItemDelegate>
#include <algorithm>

#include "ui/theme.h"

namespace unbraid {
namespace {

class EnterButton final : public QPushButton {
 public:
  using QPushButton::QPushButton;

 protected:
  void keyPressEvent(QKeyEvent* event) override {
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) return click();
    QPushButton::keyPressEvent(event);
  }
};

/// In a form that scrolls, the wheel should not change whichever control passes under the pointer.
template <class Control>
class WheelWhenFocused : public Control {
 public:
  WheelWhenFocused() { this->setFocusPolicy(Qt::StrongFocus); }

 protected:
  void wheelEvent(QWheelEvent* event) override {
    this->hasFocus() ? Control::wheelEvent(event) : event->ignore();
  }
};

class NumberField final : public WheelWhenFocused<QDoubleSpinBox> {
 public:
  /// A field that was emptied keeps its value, where Qt would take the lowest.
  void fixup(QString& input) const override {
    if (std::ranges::none_of(input, [](QChar letter) { return letter.isDigit(); }))
      input = prefix() + textFromValue(value()) + suffix();
    QDoubleSpinBox::fixup(input);
  }
};

/// Space and the letters are no part of a number or a time, so they stay the window's commands.
bool is_command_key(const QKeyEvent& event) {
  const bool is_plain = (event.modifiers() & ~Qt::ShiftModifier) == Qt::NoModifier;
  return is_plain && (event.key() == Qt::Key_Space || (event.key() >= Qt::Key_A && event.key() <= Qt::Key_Z));
}

/// While its field has the focus, it sees every event of the application.
class CommandWatcher final : public QObject {
 public:
  CommandWatcher(QWidget* field, std::function<void()> commit)
      : QObject(field), field_(field), commit_(std::move(commit)) {
    field->installEventFilter(this);
  }

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override {
    const QEvent::Type type = event->type();
    if (watched == field_ && type == QEvent::FocusIn) qApp->installEventFilter(this);
    if (watched == field_ && type == QEvent::FocusOut) qApp->removeEventFilter(this);
    const bool clicked_elsewhere = type == QEvent::MouseButtonPress && watched->isWidgetType() &&
                                   !field_->isAncestorOf(static_cast<QWidget*>(watched));
    if (clicked_elsewhere || type == QEvent::Shortcut) commit_();
    const bool is_key = type == QEvent::ShortcutOverride || type == QEvent::KeyPress;
    return watched == field_ && is_key && is_command_key(*static_cast<QKeyEvent*>(event));
  }

 private:
  QWidget* field_;
  std::function<void()> commit_;
};

QBoxLayout* box(QBoxLayout::Direction direction, std::initializer_list<LayoutItem> items, int spacing,
                QMargins margins) {
  auto* const layout = new QBoxLayout(direction);
  layout->setSpacing(spacing);
  layout->setContentsMargins(margins);
  for (const LayoutItem& item : items) {
    if (const auto* const widget = std::get_if<QWidget*>(&item)) layout->addWidget(*widget);
    if (const auto* const inner = std::get_if<QLayout*>(&item)) layout->addLayout(*inner);
    if (const auto* const gap = std::get_if<int>(&item)) layout->addSpacing(*gap);
    if (std::holds_alternative<Stretch>(item)) layout->addStretch(1);
  }
  return layout;
}

}  // namespace

void set_role(QWidget* widget, const char* role) {
  const QVariant before = widget->property("role");
  if (before.toString() == role) return;
  widget->setProperty("role", role);
  widget->setAttribute(Qt::WA_StyledBackground);
  if (widget->testAttribute(Qt::WA_WState_Polished)) {
    widget->style()->unpolish(widget);
    widget->style()->polish(widget);
  }
}

QLabel* make_label(const QString& text, const char* role) {
  auto* const label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  set_role(label, role);
  return label;
}

QLabel* make_paragraph(const QString& text, const char* role) {
  QLabel* const label = make_label(text, role);
  label->setWordWrap(true);
  return label;
}

QPushButton* make_button(const QString& text, const char* role, const QIcon& icon) {
  // A leading space is the only gap between icon and text that a style sheet allows.
  auto* const button = new EnterButton(icon, icon.isNull() || text.isEmpty() ? text : ' ' + text);
  button->setAccessibleName(text);
  button->setFocusPolicy(Qt::TabFocus);
  button->setAutoDefault(false);
  set_role(button, role);
  return button;
}

QPushButton* make_tool(const char* symbol_name, const QString& name, const char* role) {
  const bool small = qstrcmp(role, "small") == 0;
  QPushButton* const button =
      make_button({}, role, symbol(symbol_name, small ? &Theme::text_dim : &Theme::text));
  button->setIconSize(small ? QSize(16, 16) : QSize(18, 18));
  button->setAccessibleName(name);
  button->setToolTip(name);
  return button;
}

QPushButton* make_action_button(QAction* action, const char* role) {
  const bool with_text = qstrcmp(role, "tool") != 0;
  QPushButton* const button = make_button(with_text ? action->iconText() : QString(), role, action->icon());
  if (!with_text) button->setIconSize({18, 18});
  button->setAccessibleName(action->iconText());
  const QString keys = action->shortcut().toString(QKeySequence::NativeText);
  button->setToolTip(keys.isEmpty() ? action->toolTip() : QString("%1 (%2)").arg(action->toolTip(), keys));
  button->setCheckable(action->isCheckable());
  const auto follow = [button, action] {
    button->setEnabled(action->isEnabled());
    button->setChecked(action->isChecked());
  };
  follow();
  QObject::connect(action, &QAction::changed, button, follow);
  QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
  return button;
}

QComboBox* make_combo(const QString& name) {
  auto* const combo = new WheelWhenFocused<QComboBox>;
  combo->setAccessibleName(name);
  combo->setItemDelegate(new QStyledItemDelegate(combo));  // the default one ignores the style sheet
  combo->setMaxVisibleItems(16);
  return combo;
}

QDoubleSpinBox* make_number(const QString& name, double lowest, double highest, int decimals,
                            const QString& suffix) {
  auto* const number = new NumberField;
  number->setAccessibleName(name);
  number->setToolTip(name);
  number->setDecimals(decimals);
  number->setRange(lowest, highest);
  number->setSuffix(suffix);
  number->setKeyboardTracking(false);
  number->setCorrectionMode(QAbstractSpinBox::CorrectToNearestValue);
  commit_before_commands(number, [number] { number->interpretText(); });
  return number;
}

QProgressBar* make_progress(const QString& name) {
  auto* const bar = new QProgressBar;
  bar->setAccessibleName(name);
  bar->setRange(0, kProgressSteps);
  bar->setTextVisible(false);
  return bar;
}

QWidget* make_divider() {
  auto* const line = new QWidget;
  set_role(line, "divider");
  line->setFixedSize(1, 24);
  return line;
}

void commit_before_commands(QWidget* field, std::function<void()> commit) {
  new CommandWatcher(field, std::move(commit));
}

ElidedLabel::ElidedLabel(const QString& text, const char* role) {
  setTextFormat(Qt::PlainText);
  setText(text);
  set_role(this, role);
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.drawText(rect(), static_cast<int>(alignment()) | Qt::TextSingleLine,
                   fontMetrics().elidedText(text(), Qt::ElideMiddle, width() + 1));
}

QBoxLayout* row(std::initializer_list<LayoutItem> items, int spacing, QMargins margins) {
  return box(QBoxLayout::LeftToRight, items, spacing, margins);
}

QBoxLayout* column(std::initializer_list<LayoutItem> items, int spacing, QMargins margins) {
  return box(QBoxLayout::TopToBottom, items, spacing, margins);
}

QWidget* make_panel(const char* role, QLayout* layout) {
  auto* const panel = new QWidget;
  set_role(panel, role);
  panel->setLayout(layout);
  return panel;
}

QWidget* make_scrolling(QLayout* layout) {
  auto* const area = new QScrollArea;
  area->setWidgetResizable(true);
  area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  area->setFocusPolicy(Qt::NoFocus);
  area->setWidget(make_panel(nullptr, layout));
  return area;
}

void clear_layout(QLayout* layout) {
  while (QLayoutItem* const item = layout->takeAt(0)) {
    if (item->layout() != nullptr) clear_layout(item->layout());
    if (QWidget* const widget = item->widget()) {
      widget->hide();
      widget->deleteLater();  // one of its own signals may be what led here
    }
    delete item;
  }
}

}  // namespace unbraid
