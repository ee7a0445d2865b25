#pragma once

#include <QDialog>
#include <QTextBlock>

#include "app/desktop/window/transport.h"

class QDoubleSpinBox;
class QLabel;
class QPlainTextEdit;
class QPushButton;

namespace unbraid {

/// Lyrics as LRC text, to paste and edit. While the song plays, each tap writes its time before the next
/// line.
class LyricsDialog final : public QDialog {
  Q_OBJECT

 public:
  LyricsDialog(const Session& session, Transport& transport, const QString& text, QWidget* parent);

  /// Throws if there are too many, in which case the dialog cannot be accepted.
  std::vector<LyricLine> lines() const;

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;
  void done(int result) override;

 private:
  struct Tap {
    int line = 0;  // that was next before it
    double seconds = 0;
  };

  void set_tapping(bool tapping);
  void start_tapping();
  /// Moves on to the first line with words, from `block`.
  void aim_at(QTextBlock block);
  void tap(bool rest);
  void take_back();
  void seek(double seconds);
  void show_state();

  const Session& session_;
  Transport& transport_;
  QPlainTextEdit* text_;
  QLabel* state_;
  QDoubleSpinBox* delay_;
  QPushButton* tap_button_;
  QPushButton* accept_;
  bool tapping_ = false;
  int next_line_ = -1;  // none once the last has its time
  std::vector<Tap> taps_;
};

}  // namespace unbraid
