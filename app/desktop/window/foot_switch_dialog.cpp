#include "app/desktop/window/foot_switch_dialog.h"

#include <QCoreApplication>
#include <QGridLayout>

#include "app/desktop/window/dialogs.h"
#include "app/desktop/window/remote_control.h"
#include "ui/controls.h"
#include "ui/text_format.h"

namespace unbraid {
namespace {

class FootSwitchDialog final : public QDialog {
  Q_DECLARE_TR_FUNCTIONS(FootSwitchDialog)

 public:
  FootSwitchDialog(RemoteControl& remote, QWidget* parent) : QDialog(parent), remote_(remote) {
    constexpr int kWidth = 480;
    auto* const table = new QGridLayout;
    table->setVerticalSpacing(4);
    table->setColumnStretch(0, 1);
    for (const RemoteControl::Command& command : remote.commands()) add_line(*table, command);
    QLabel* const devices = make_paragraph();
    devices->setFixedWidth(kWidth);
    QPushButton* const close = make_button(tr("Close"));
    lay_out_dialog(
        *this, tr("MIDI Foot Switch"),
        column({make_label(tr("Click Learn beside a command, and then press its pedal, key or pad.")), table,
                devices},
               14),
        {close}, kWidth);
    connect(close, &QPushButton::clicked, this, &QDialog::accept);
    connect(&remote, &RemoteControl::devices_found, this, [devices](const QStringList& names) {
      devices->setText(names.isEmpty() ? tr("No MIDI device is connected.")
                                       : tr("Listening to %1.").arg(names.join(", ")));
    });
    connect(&remote, &RemoteControl::pressed, this, [this](const Pedal& pedal) {
      if (!awaited_.empty()) remote_.assign(std::exchange(awaited_, {}), pedal);
      show_pedals();
    });
    show_pedals();
  }

 private:
  struct Line {
    std::string id;
    QLabel* pedal;
    QPushButton* learn;
    QPushButton* forget;
  };

  void add_line(QGridLayout& table, const RemoteControl::Command& command) {
    const Line line{command.id, make_label({}, "dim"), make_button(tr("Learn"), "compact"),
                    make_tool("close", tr("Forget the pedal of: %1").arg(command.title), "small")};
    line.pedal->setMinimumWidth(170);
    line.learn->setCheckable(true);
    line.learn->setAccessibleName(tr("Learn: %1").arg(command.title));
    connect(line.learn, &QPushButton::clicked, this, [this, id = command.id](bool on) {
      awaited_ = on ? id : "";
      show_pedals();
    });
    connect(line.forget, &QPushButton::clicked, this, [this, id = command.id] {
      remote_.assign(id, std::nullopt);
      show_pedals();
    });
    const auto at = static_cast<int>(lines_.size());
    table.addWidget(make_label(command.title), at, 0);
    table.addWidget(line.pedal, at, 1);
    table.addWidget(line.learn, at, 2);
    table.addWidget(line.forget, at, 3);
    lines_.push_back(line);
  }

  static QString describe(const Pedal& pedal) {
    // In the order of Pedal::Kind.
    const QStringList kinds{tr("Note %1, channel %2"), tr("Control %1, channel %2"),
                            tr("Program %1, channel %2")};
    return kinds[static_cast<int>(pedal.kind)].arg(pedal.number).arg(pedal.channel);
  }

  void show_pedals() {
    for (const Line& line : lines_) {
      const auto found = remote_.pedals().find(line.id);
      const bool has_one = found != remote_.pedals().end();
      line.pedal->setText(line.id == awaited_ ? tr("Press it now…")
                          : has_one           ? describe(found->second)
                                              : QString());
      line.pedal->setToolTip(has_one ? plain_tooltip(to_qt(found->second.device)) : QString());
      line.learn->setChecked(line.id == awaited_);
      line.forget->setEnabled(has_one);
    }
  }

  RemoteControl& remote_;
  std::vector<Line> lines_;
  std::string awaited_;  // the command that gets the next press
};

}  // namespace

void set_up_foot_switch(RemoteControl& remote, QWidget* parent) {
  FootSwitchDialog dialog(remote, parent);
  remote.set_learning(true);
  dialog.exec();
  remote.set_learning(false);
}

}  // namespace unbraid
