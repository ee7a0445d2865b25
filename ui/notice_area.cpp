#include "ui/notice_area.h"

#include <QAccessible>
#include <QEvent>
#include <QPainter>
#include <QTimer>

#include "ui/controls.h"
#include "ui/theme.h"

namespace unbraid {
namespace {

class NoticeBar final : public QWidget {
 public:
  explicit NoticeBar(Notice::Kind kind) : kind_(kind) { setMinimumHeight(36); }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    // In the order of Notice::Kind.
    static constexpr std::array<std::pair<const char*, ThemeColour>, 4> kLooks{{{"info", &Theme::accent},
                                                                                {"done", &Theme::success},
                                                                                {"warning", &Theme::warning},
                                                                                {"warning", &Theme::error}}};
    const auto& [name, colour] = kLooks[static_cast<int>(kind_)];
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(blend(theme().panel, theme().*colour, 0.55));
    painter.setBrush(blend(theme().panel, theme().*colour, 0.12));
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8);
    symbol(name, colour).paint(&painter, 16, (height() - 18) / 2, 18, 18);
  }

 private:
  Notice::Kind kind_;
};

}  // namespace

NoticeArea::NoticeArea() {
  setLayout(column({}, 4));
  layout()->setSizeConstraint(QLayout::SetNoConstraint);
}

void NoticeArea::float_over(QWidget* pages, QWidget* perch) {
  pages_ = pages;
  perch_ = perch;
  setParent(pages->parentWidget());
  for (QWidget* const watched : std::initializer_list<QWidget*>{pages, perch, this})
    watched->installEventFilter(this);
}

bool NoticeArea::eventFilter(QObject* watched, QEvent* event) {
  const QEvent::Type type = event->type();
  const bool changed =
      type == QEvent::Resize || type == QEvent::Move || type == QEvent::Show || type == QEvent::Hide;
  if (watched == this ? type == QEvent::LayoutRequest : changed) place();
  return false;
}

void NoticeArea::place() {
  constexpr int kWidth = 700;
  constexpr int kMargin = 8;
  constexpr int kAboveBottomBar = 68;
  if (pages_.isNull() || perch_.isNull()) return;
  const bool perched = perch_->isVisible();
  const QWidget* const under = perched ? perch_ : pages_;
  const QRect room(under->mapTo(parentWidget(), QPoint()), under->size());
  QRect area(0, 0, std::min(kWidth, room.width() - 2 * kMargin), 0);
  area.setHeight(bars_.isEmpty() ? 0 : layout()->totalHeightForWidth(area.width()));
  if (perched) {
    area.moveTopRight(room.topRight() + QPoint(-kMargin, kMargin));
  } else {
    area.moveBottomLeft({room.left() + 2 * kMargin, room.bottom() - kAboveBottomBar});
  }
  setGeometry(area);
  raise();
}

void NoticeArea::post(const QString& topic, const Notice& notice) {
  withdraw(topic);
  auto* const bar = new NoticeBar(notice.kind);
  bar->setAccessibleName(notice.text);
  QLabel* const text = make_paragraph(notice.text, nullptr);
  text->setTextInteractionFlags(Qt::TextSelectableByMouse);
  text->setFocusPolicy(Qt::NoFocus);
  QBoxLayout* const line = row({}, 8, {44, 4, 12, 5});
  line->addWidget(text, 1);
  if (notice.busy) {
    QProgressBar* const progress = make_progress(notice.text);
    progress->setFixedWidth(200);
    line->addWidget(progress);
  }
  const auto add_closer = [&](QPushButton* button, std::function<void()> act) {
    line->addWidget(button);
    connect(button, &QPushButton::clicked, this, [this, topic, act = std::move(act)] {
      withdraw(topic);
      if (act) act();
    });
  };
  for (const Notice::Choice& choice : notice.choices)
    add_closer(make_button(choice.text, "compact"), choice.act);
  if (!notice.busy) add_closer(make_tool("close", tr("Dismiss"), "small"), {});
  bar->setLayout(line);
  layout()->addWidget(bar);
  bars_[topic] = bar;
  bar->show();
  place();
  if (notice.kind == Notice::Kind::success) {
    QTimer::singleShot(std::chrono::seconds(12), bar, [this, topic, bar] {
      if (bars_.value(topic) == bar) withdraw(topic);
    });
  }
  QAccessibleEvent alert(bar, QAccessible::Alert);
  QAccessible::updateAccessibility(&alert);
}

void NoticeArea::set_progress(const QString& topic, double fraction, const QString& text) {
  QWidget* const bar = bars_.value(topic);
  if (bar == nullptr) return;
  if (auto* const progress = bar->findChild<QProgressBar*>())
    progress->setValue(qRound(fraction * kProgressSteps));
  if (!text.isEmpty()) bar->findChild<QLabel*>()->setText(text);
}

void NoticeArea::withdraw(const QString& topic) {
  if (QWidget* const bar = bars_.take(topic)) {
    bar->hide();
    bar->deleteLater();
    place();
  }
}

}  // namespace unbraid
