#include "app/desktop/window/lyrics_dialog.h"

#include <QKeyEvent>
#include <QPlainTextEdit>
#include <QRegularExpression>

#include "app/desktop/window/dialogs.h"
#include "app/engine/export/song_lyrics.h"
#include "dsp/io/lrc.h"
#include "dsp/io/srt.h"
#include "ui/controls.h"
#include "ui/text_format.h"
#include "ui/theme.h"

namespace unbraid {
namespace {

/// How far before a line the song starts again, for another try.
constexpr double kRunUpSeconds = 3;

/// What is sung on a line. A heading such as [Chorus] is not.
QString sung_words(const QString& line) {
  static const QRegularExpression brackets(R"(^(\s*\[[^\]]*\])*\s*)");
  return QString(line).remove(brackets).trimmed();
}

std::optional<double> time_of_line(const QString& line) {
  const std::vector<Mark> marks = parse_lrc(line.toStdString());
  return marks.empty() ? std::nullopt : std::optional(marks.front().start);
}

QString timed_line(double seconds, const QString& words) {
  return to_qt(lrc_text({{.start = std::round(seconds * 100) / 100, .label = words.toStdString()}}))
      .chopped(1);
}

void replace_line(const QTextBlock& block, const QString& text) {
  QTextCursor cursor(block);
  cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
  cursor.insertText(text);
}

}  // namespace

LyricsDialog::LyricsDialog(const Session& session, Transport& transport, const QString& text, QWidget* parent)
    : QDialog(parent),
      session_(session),
      transport_(transport),
      text_(new QPlainTextEdit(text)),
      state_(make_paragraph()),
      delay_(make_number(tr("Delay of every line"), -600, 600, 2, tr(" s"))),
      tap_button_(make_button(tr("Tap into time"))),
      accept_(make_button(tr("Use these lyrics"))) {
  constexpr int kWidth = 560;
  text_->setAccessibleName(tr("Words of the lyrics"));
  text_->setPlaceholderText(
      tr("Paste the words here, one line for each line that is sung. LRC and SRT keep their times."));
  text_->setTabChangesFocus(true);
  text_->setCenterOnScroll(true);
  text_->setFixedSize(kWidth, 340);
  text_->installEventFilter(this);
  state_->setFixedSize(kWidth, 2 * state_->fontMetrics().lineSpacing() + 2);
  state_->setAlignment(Qt::AlignTop);
  delay_->setSingleStep(0.1);
  tap_button_->setCheckable(true);
  tap_button_->setToolTip(
      tr("Plays the song, and times the lines from the one that the cursor is on (Ctrl+T)"));
  tap_button_->setShortcut(Qt::CTRL | Qt::Key_T);
  accept_->setShortcut(Qt::CTRL | Qt::Key_Return);
  QPushButton* const cancel = make_button(tr("Cancel"));
  lay_out_dialog(
      *this, tr("Lyrics"),
      column({text_, row({tap_button_, Stretch{}, make_label(tr("Show every line later by"), "dim"), delay_}),
              state_},
             10),
      {cancel, accept_}, kWidth);
  connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
  connect(accept_, &QPushButton::clicked, this, &QDialog::accept);
  connect(tap_button_, &QPushButton::clicked, this, &LyricsDialog::set_tapping);
  connect(text_, &QPlainTextEdit::textChanged, this, &LyricsDialog::show_state);
  text_->setFocus();
  show_state();
}

std::vector<LyricLine> LyricsDialog::lines() const {
  std::vector<LyricLine> parsed = parse_lyrics(text_->toPlainText().toStdString());
  const auto delayed = [this](double seconds) { return std::max(seconds + delay_->value(), 0.0); };
  for (LyricLine& line : parsed) {
    line.start = delayed(line.start);
    if (line.end) line.end = delayed(*line.end);
  }
  return parsed;
}

void LyricsDialog::done(int result) {
  set_tapping(false);
  QDialog::done(result);
}

void LyricsDialog::seek(double seconds) {
  const AudioShape shape = session_.song()->shape();
  transport_.seek(std::clamp<Frame>(std::llround(seconds * shape.rate), 0, shape.frames));
}

void LyricsDialog::set_tapping(bool tapping) {
  if (std::exchange(tapping_, tapping) == tapping) return;
  tap_button_->setChecked(tapping);
  text_->setReadOnly(tapping);
  text_->setExtraSelections({});
  text_->setFocus();
  tapping ? start_tapping() : transport_.pause();
  show_state();
}

void LyricsDialog::start_tapping() {
  // Taps are written as LRC with no offset, so any other times are put in that form first.
  const QString before = text_->toPlainText();
  const bool other_form =
      before.contains("[offset:", Qt::CaseInsensitive) || !parse_srt(before.toStdString()).empty();
  if (other_form && accept_->isEnabled() && !lines().empty())
    text_->setPlainText(to_qt(lyrics_as_lrc(parse_lyrics(before.toStdString()))));
  // After a paste the cursor is at the end, and the lines above it have no times yet.
  QTextBlock first = text_->textCursor().block();
  double run_up = 0;
  for (QTextBlock block = text_->document()->begin(); block != first; block = block.next()) {
    const std::optional<double> time = time_of_line(block.text());
    if (time) run_up = *time;
    if (time || sung_words(block.text()).isEmpty()) continue;
    first = block;
    break;
  }
  taps_.clear();
  aim_at(first);
  seek(run_up);
  transport_.play();
}

void LyricsDialog::aim_at(QTextBlock block) {
  while (block.isValid() && sung_words(block.text()).isEmpty()) block = block.next();
  next_line_ = block.isValid() ? block.blockNumber() : -1;
  if (!block.isValid()) return text_->setExtraSelections({});
  QTextEdit::ExtraSelection lit{.cursor = QTextCursor(block)};
  lit.format.setBackground(blend(theme().lane, theme().accent, 0.35));
  lit.format.setProperty(QTextFormat::FullWidthSelection, true);
  text_->setExtraSelections({lit});
  text_->setTextCursor(lit.cursor);
  text_->centerCursor();
}

void LyricsDialog::tap(bool rest) {
  const double seconds = static_cast<double>(transport_.position()) / session_.song()->shape().rate;
  if (next_line_ < 0) {
    text_->appendPlainText(timed_line(seconds, {}));
    return set_tapping(false);
  }
  taps_.push_back({next_line_, seconds});
  const QTextBlock block = text_->document()->findBlockByNumber(next_line_);
  QTextCursor one_step(block);
  one_step.beginEditBlock();
  if (rest) {
    one_step.insertText(timed_line(seconds, {}) + '\n');
  } else {
    replace_line(block, timed_line(seconds, sung_words(block.text())));
    // The rests after this line were timed for where it was before.
    for (QTextBlock after = block.next(); after.isValid() && sung_words(after.text()).isEmpty();
         after = after.next()) {
      if (time_of_line(after.text())) replace_line(after, {});
    }
  }
  one_step.endEditBlock();
  aim_at(text_->document()->findBlockByNumber(next_line_ + 1));
  show_state();
}

void LyricsDialog::take_back() {
  if (taps_.empty()) return;
  const Tap last = taps_.back();
  taps_.pop_back();
  text_->document()->undo();
  aim_at(text_->document()->findBlockByNumber(last.line));
  seek(last.seconds - kRunUpSeconds);
  transport_.play();
  show_state();
}

bool LyricsDialog::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (!tapping_ || event->type() != QEvent::KeyPress) return false;
  const auto* const press = static_cast<QKeyEvent*>(event);
  if (press->isAutoRepeat()) return true;
  switch (press->key()) {
    case Qt::Key_Space:
      tap(false);
      return true;
    case Qt::Key_Return:
    case Qt::Key_Enter:
      tap(true);
      return true;
    case Qt::Key_Backspace:
      take_back();
      return true;
    case Qt::Key_Escape:
      set_tapping(false);
      return true;
    default:
      return false;
  }
}

void LyricsDialog::show_state() {
  const auto say = [this](const QString& text, const char* role) {
    state_->setText(text);
    set_role(state_, role);
  };
  const QString text = text_->toPlainText();
  std::size_t timed = 0;
  try {
    timed = lines().size();
  } catch (const Error& error) {
    accept_->setEnabled(false);
    return say(tr("The text %1.").arg(error.what()), "error");
  }
  const auto is_untimed = [](const QString& line) {
    return !sung_words(line).isEmpty() && !time_of_line(line);
  };
  const auto untimed =
      parse_srt(text.toStdString()).empty() ? std::ranges::count_if(text.split('\n'), is_untimed) : 0;
  accept_->setEnabled(timed > 0 || untimed == 0);
  tap_button_->setEnabled(timed > 0 || untimed > 0);
  if (tapping_ && next_line_ < 0) return say(tr("Press Space when the last line ends."), "strong");
  if (tapping_) {
    return say(tr("Press Space as the lit line starts, and Enter where the singing rests. Backspace takes a "
                  "tap back, "
                  "and Esc stops."),
               "strong");
  }
  if (untimed > 0) {
    return say(tr("Lines with no time yet: %L1. Tap them into time, or they will be left out.").arg(untimed),
               "warning");
  }
  say(timed > 0 ? tr("Lines with a time: %L1.").arg(timed) : QString(), "dim");
}

}  // namespace unbraid
