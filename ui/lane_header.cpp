#include "ui/lane_header.h"

#include <QMouseEvent>
#include <QPainter>

#include "ui/controls.h"
#include "ui/drag_source.h"
#include "ui/fader.h"
#include "ui/text_format.h"
#include "ui/theme.h"

namespace unbraid {
namespace {

constexpr int kFaderStepsPerDb = 10;
constexpr int kFaderTopDb = 12;
constexpr int kPanSteps = 100;
constexpr int kIndentStep = 8;
constexpr int kMostIndents = 3;

/// The part "vocals_drums" is just "drums" under its parent.
std::string without_parent(const StemLayout& stems, const std::string& id) {
  const std::string prefix = id.empty() ? "" : stems.at(id).parent + '_';
  return prefix.size() > 1 && id.size() > prefix.size() && id.starts_with(prefix) ? id.substr(prefix.size())
                                                                                  : id;
}

}  // namespace

LaneHeader::LaneHeader(StemLayout stems, std::string stem, QAction* original)
    : stems_(std::move(stems)), stem_(std::move(stem)) {
  const QString name = stem_label(stem_);
  setFixedWidth(kLaneHeaderWidth);
  setMouseTracking(true);
  meter_ = new LevelMeter(tr("%1 level").arg(name));
  QBoxLayout* const top =
      row({new ElidedLabel(stem_label(without_parent(stems_, stem_)), "strong"), Stretch{}}, 4);
  QBoxLayout* const rows = column({Stretch{}, top, Stretch{}}, 4);
  if (stem_.empty()) {
    top->addWidget(make_action_button(original, "compact"));
  } else {
    const auto add_switch = [&](const QString& letter, const char* role, const QString& title,
                                bool Strip::* flag) {
      QPushButton* const button = make_button(letter, role);
      button->setCheckable(true);
      button->setAccessibleName(title);
      button->setToolTip(plain_tooltip(title));
      connect(button, &QPushButton::clicked, this, [this, flag](bool on) {
        strip_.*flag = on;
        emit strip_changed(strip_, false);
      });
      top->addWidget(button);
      return button;
    };
    mute_ = add_switch(tr("M", "mute"), "mute", tr("Mute %1").arg(name), &Strip::mute);
    solo_ = add_switch(tr("S", "solo"), "solo", tr("Solo %1").arg(name), &Strip::solo);
    rows->insertLayout(2, make_faders());
  }
  spectral_ = make_tool("spectrogram", tr("%1 spectrogram").arg(name), "small");
  spectral_->setCheckable(true);
  connect(spectral_, &QPushButton::toggled, this, &LaneHeader::spectral_toggled);
  QPushButton* const handle = make_tool("drag", tr("Drag %1 out").arg(name), "small");
  handle->setToolTip(tr("Drag to a DAW or a folder, or click to copy as a file"));
  make_drag_source(handle, [this](bool held) { emit dragged_out(held); });
  top->addSpacing(4);
  if (stems_.is_parent(stem_)) {
    top->addWidget(make_fold_button());
  } else if (!stem_.empty()) {
    split_ = make_tool("split", tr("Split %1").arg(name), "small");
    connect(split_, &QPushButton::clicked, this,
            [this] { emit split_clicked(split_->mapToGlobal(split_->rect().bottomLeft())); });
    top->addWidget(split_);
  }
  top->addWidget(spectral_);
  top->addWidget(handle);
  setLayout(row({rows, meter_}, 8, {16 + indent(), 5, 10, 6}));
}

int LaneHeader::indent() const {
  return kIndentStep * std::clamp(static_cast<int>(stems_.path_to(stem_).size()) - 1, 0, kMostIndents);
}

QWidget* LaneHeader::make_fold_button() {
  QPushButton* const button =
      make_tool("unfolded", tr("Show or hide the parts of %1").arg(stem_label(stem_)), "small");
  button->setToolTip(plain_tooltip(button->accessibleName()));
  connect(button, &QPushButton::clicked, this, [this, button, is_folded = false]() mutable {
    is_folded = !is_folded;
    button->setIcon(symbol(is_folded ? "folded" : "unfolded", &Theme::text_dim));
    emit folded(is_folded);
  });
  return button;
}

void LaneHeader::set_split_hint(const QString& hint) {
  if (split_ != nullptr) split_->setToolTip(plain_tooltip(hint.isEmpty() ? tr("Split it further…") : hint));
}

QLayout* LaneHeader::make_faders() {
  const QString name = stem_label(stem_);
  const int bottom = static_cast<int>(kMinGainDb) * kFaderStepsPerDb;
  gain_ = new Fader(tr("%1 gain").arg(name), bottom, kFaderTopDb * kFaderStepsPerDb, 0, bottom);
  gain_->setSingleStep(kFaderStepsPerDb / 2);
  gain_->setPageStep(3 * kFaderStepsPerDb);
  gain_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  gain_number_ = make_number(tr("%1 gain in dB").arg(name), kMinGainDb, kMaxGainDb, 1, tr(" dB"));
  gain_number_->setSpecialValueText(tr("Off"));
  gain_number_->setButtonSymbols(QAbstractSpinBox::NoButtons);
  gain_number_->setAlignment(Qt::AlignCenter);
  gain_number_->setFixedWidth(54);
  set_role(gain_number_, "readout");
  pan_ = new Fader(tr("%1 pan").arg(name), -kPanSteps, kPanSteps, 0, 0);
  pan_->setSingleStep(5);
  pan_->setFixedWidth(48);

  const auto change = [this](float Strip::* value, double next, bool gesture) {
    strip_.*value = static_cast<float>(next);
    emit strip_changed(strip_, gesture);
  };
  connect(gain_, &QSlider::valueChanged, this,
          [=](int steps) { change(&Strip::gain_db, steps / double{kFaderStepsPerDb}, true); });
  connect(gain_number_, &QDoubleSpinBox::valueChanged, this,
          [=](double db) { change(&Strip::gain_db, db, false); });
  connect(pan_, &QSlider::valueChanged, this,
          [=](int steps) { change(&Strip::pan, steps / double{kPanSteps}, true); });
  for (Fader* const fader : {gain_, pan_}) {
    fader->set_colour([this] { return heard_ ? theme().stem(stems_, stem_) : theme().text_disabled; });
    connect(fader, &QSlider::sliderReleased, this, &LaneHeader::gesture_ended);
  }
  QLabel* const left = make_label(tr("L", "left"), "caption");
  QLabel* const right = make_label(tr("R", "right"), "caption");
  return row({gain_, gain_number_, 4, left, pan_, right}, 0);
}

void LaneHeader::set_strip(const Strip& strip, bool heard) {
  strip_ = strip;
  if (std::exchange(heard_, heard) != heard) update();
  if (stem_.empty()) return;
  mute_->setChecked(strip.mute);
  solo_->setChecked(strip.solo);
  show_value(gain_, qRound(strip.gain_db * kFaderStepsPerDb));
  show_value(gain_number_, double{strip.gain_db});
  show_value(pan_, qRound(strip.pan * kPanSteps));
}

void LaneHeader::set_current(bool current) {
  if (std::exchange(current_, current) != current) update();
}

void LaneHeader::toggle_mute() {
  if (mute_ != nullptr) mute_->click();
}

void LaneHeader::toggle_solo() {
  if (solo_ != nullptr) solo_->click();
}

void LaneHeader::toggle_spectral() {
  spectral_->click();
}

bool LaneHeader::is_on_edge(const QMouseEvent& event) const {
  constexpr int kEdgePixels = 6;
  return event.position().y() >= height() - kEdgePixels;
}

void LaneHeader::mousePressEvent(QMouseEvent* event) {
  edge_held_ = event->button() == Qt::LeftButton && is_on_edge(*event);
}

void LaneHeader::mouseMoveEvent(QMouseEvent* event) {
  if (edge_held_) return emit edge_dragged(qRound(event->position().y()) - height());
  is_on_edge(*event) ? setCursor(Qt::SplitVCursor) : unsetCursor();
}

void LaneHeader::mouseReleaseEvent(QMouseEvent* /*event*/) {
  edge_held_ = false;
}

void LaneHeader::mouseDoubleClickEvent(QMouseEvent* event) {
  if (is_on_edge(*event)) emit edge_double_clicked();
}

void LaneHeader::leaveEvent(QEvent* /*event*/) {
  unsetCursor();
}

void LaneHeader::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const QColor colour = theme().stem(stems_, stem_);
  painter.fillRect(rect(), current_ ? blend(theme().panel, colour, 0.08) : theme().panel);
  const std::vector<const Stem*> path = stems_.path_to(stem_);
  for (int level = 0; level * kIndentStep < indent(); ++level)
    painter.fillRect(level * kIndentStep, 0, 4, height(),
                     blend(theme().panel, theme().stem(stems_, path[level]->id), 0.45));
  painter.fillRect(indent(), 0, 4, height(), heard_ ? colour : blend(theme().panel, colour, 0.3));
  painter.fillRect(0, height() - 1, width(), 1, theme().border);
  painter.fillRect(width() - 1, 0, 1, height(), theme().border);
}

}  // namespace unbraid
