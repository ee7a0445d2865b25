#include "ui/text_format.h"

#include <QCoreApplication>
#include <QDir>
#include <QLocale>
#include <QUrl>
#include <algorithm>
#include <array>
#include <cmath>

namespace unbraid {

QString to_qt(std::string_view utf8) {
  return QString::fromUtf8(QByteArrayView(utf8));
}

QString path_text(const std::filesystem::path& path) {
  return to_qt(path.string());
}

std::filesystem::path to_path(const QString& text) {
  return std::filesystem::path(text.toStdString()).make_preferred();
}

std::filesystem::path to_dropped_path(const QUrl& url) {
  // It stays encoded while Qt deals with a drive or a host, since a name need not be UTF-8.
  QUrl encoded = url;
  encoded.setPath(url.path(QUrl::FullyEncoded), QUrl::DecodedMode);
  const QByteArray bytes = QByteArray::fromPercentEncoding(encoded.toLocalFile().toUtf8());
  return std::filesystem::path(bytes.toStdString()).make_preferred();
}

QString short_path_text(const std::filesystem::path& path) {
  const QString text = path_text(path);
  const QString home = QDir::homePath();
  return (text + '/').startsWith(home + '/') ? '~' + text.mid(home.size()) : text;
}

QString duration_text(double seconds) {
  const auto minutes = static_cast<int>(std::lround(seconds / 60));
  if (seconds < 90)
    return QCoreApplication::translate("Duration", "%1 s").arg(std::max(1L, std::lround(seconds)));
  if (minutes < 90) return QCoreApplication::translate("Duration", "%1 min").arg(minutes);
  return QCoreApplication::translate("Duration", "%1 h %2 min").arg(minutes / 60).arg(minutes % 60);
}

QString signed_text(double value) {
  const QString sign = value > 0 ? "+" : value < 0 ? "−" : "";
  return sign + QLocale().toString(std::abs(value), 'g', 4);
}

QString bytes_text(std::int64_t bytes) {
  return QLocale().formattedDataSize(bytes, 1, QLocale::DataSizeSIFormat);
}

QString stem_label(std::string_view stem) {
  static constexpr std::array kUsual{QT_TRANSLATE_NOOP("Stem", "Mix"),    QT_TRANSLATE_NOOP("Stem", "Drums"),
                                     QT_TRANSLATE_NOOP("Stem", "Bass"),   QT_TRANSLATE_NOOP("Stem", "Other"),
                                     QT_TRANSLATE_NOOP("Stem", "Vocals"), QT_TRANSLATE_NOOP("Stem", "Guitar"),
                                     QT_TRANSLATE_NOOP("Stem", "Piano")};
  const std::string title = stem.empty() ? kUsual[0] : stem_title(stem);
  return QCoreApplication::translate("Stem", title.c_str()).replace('_', ' ');
}

QString preset_label(const MixPreset& preset) {
  if (preset.strips.empty()) return QCoreApplication::translate("Preset", "Full mix");
  if (preset.name == "karaoke") return QCoreApplication::translate("Preset", "Karaoke");
  if (preset.name == "acapella") return QCoreApplication::translate("Preset", "A cappella");
  if (preset.name == "guide-vocal") return QCoreApplication::translate("Preset", "Guide vocal");
  return QCoreApplication::translate("Preset", "Minus %1")
      .arg(stem_label(preset.strips.begin()->first).toLower());
}

QString sentence(const QString& message) {
  // One that starts with a file's name is left as it is.
  const QString first_word = message.section(' ', 0, 0);
  const bool plain = std::ranges::all_of(first_word, [](QChar letter) { return letter.isLetter(); });
  return (plain ? message.left(1).toUpper() + message.mid(1) : message) + (message.endsWith('.') ? "" : ".");
}

QString plain_tooltip(const QString& text) {
  return "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

}  // namespace unbraid
