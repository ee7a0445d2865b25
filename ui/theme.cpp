#include "ui/theme.h"

#include <QApplication>
#include <QFile>
#include <QIconEngine>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QPainter>
#include <QPalette>
#include <QPixmapCache>
#include <QProxyStyle>
#include <QSvgRenderer>
#include <QWidget>
#include <cmath>
#include <span>

#include "ui/text_format.h"

namespace unbraid {
namespace {

QByteArray resource_bytes(const char* path) {
  QFile file(path);
  return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

Theme& current_theme() {
  static Theme current;
  return current;
}

QPalette palette_of(const Theme& colours) {
  QPalette palette(colours.control, colours.window);
  for (const auto role :
       {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
    palette.setColor(role, colours.text);
    palette.setColor(QPalette::Disabled, role, colours.text_disabled);
  }
  palette.setColor(QPalette::Base, colours.lane);
  palette.setColor(QPalette::AlternateBase, colours.panel);
  palette.setColor(QPalette::PlaceholderText, colours.text_disabled);
  palette.setColor(QPalette::Highlight, colours.accent);
  palette.setColor(QPalette::HighlightedText, colours.on_accent);
  palette.setColor(QPalette::Link, colours.accent);
  return palette;
}

class QuietFusion final : public QProxyStyle {
 public:
  QuietFusion() : QProxyStyle("Fusion") {}

  int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                QStyleHintReturn* data) const override {
    // A menu shows its letters once the keyboard has come to it.
    if (hint == SH_UnderlineShortcut)
      return widget != nullptr && (widget->hasFocus() || widget->isWindow()) ? 1 : 0;
    if (hint == SH_DialogButtonBox_ButtonsHaveIcons || hint == SH_EtchDisabledText) return 0;
    return QProxyStyle::styleHint(hint, option, widget, data);
  }
};

class SymbolEngine final : public QIconEngine {
 public:
  SymbolEngine(QString name, ThemeColour colour) : name_(std::move(name)), colour_(colour) {}

  QIconEngine* clone() const override { return new SymbolEngine(name_, colour_); }

  void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
    painter->drawPixmap(rect, pixmap(rect.size() * painter->device()->devicePixelRatio(), mode, state));
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
    const QColor colour = mode == QIcon::Disabled ? theme().text_disabled
                          : state == QIcon::On    ? theme().on_accent
                                                  : theme().*colour_;
    const QString key = name_ + colour.name() + QString::number(size.width());
    QPixmap picture;
    if (QPixmapCache::find(key, &picture)) return picture;
    picture = QPixmap(size);
    picture.fill(Qt::transparent);
    QSvgRenderer sheet(
        resource_bytes(":/icons/symbols.svg").replace("currentColor", colour.name().toLatin1()));
    QPainter painter(&picture);
    painter.scale(size.width() / sheet.viewBoxF().width(), size.height() / sheet.viewBoxF().height());
    sheet.render(&painter, name_, sheet.boundsOnElement(name_));
    painter.end();
    QPixmapCache::insert(key, picture);
    return picture;
  }

 private:
  QString name_;
  ThemeColour colour_;
};

}  // namespace

QColor Theme::role(Role role) const {
  return roles.value(to_qt(name_of(role)));
}

QColor Theme::stem(const StemLayout& layout, std::string_view id) const {
  const Stem* const own = layout.find(id);
  if (own == nullptr) return mix;
  int earlier_siblings = 0;
  int earlier_of_role = 0;
  for (const Stem& other : std::span(layout.stems().data(), own)) {
    if (other.parent != own->parent) continue;
    ++earlier_siblings;
    if (other.role == own->role) ++earlier_of_role;
  }
  if (!own->parent.empty() && layout.at(own->parent).role == own->role) {
    constexpr float kHueStep = 0.045F;  // of a turn
    const QColor parent = stem(layout, own->parent);
    const int steps = (earlier_siblings / 2 + 1) * (earlier_siblings % 2 == 0 ? -1 : 1);
    const float hue = std::fmod(parent.hsvHueF() + 2 + kHueStep * static_cast<float>(steps), 1.0F);
    return QColor::fromHsvF(hue, parent.hsvSaturationF() * 0.85F, parent.valueF());
  }
  return earlier_of_role == 0 ? role(own->role) : spare_stems[(earlier_of_role - 1) % spare_stems.size()];
}

const Theme& theme() {
  return current_theme();
}

QStyle* make_style() {
  return new QuietFusion;
}

void apply_theme(bool dark) {
  const QString name = dark ? "dark" : "light";
  QJsonObject colours =
      QJsonDocument::fromJson(resource_bytes(":/theme.json")).object().value(name).toObject();
  const auto colour = [&colours](const char* key) { return QColor(colours.value(key).toString()); };
  Theme next{dark,
             colour("window"),
             colour("panel"),
             colour("lane"),
             colour("control"),
             colour("control_hover"),
             colour("border"),
             colour("text"),
             colour("text_dim"),
             colour("text_disabled"),
             colour("accent"),
             colour("on_accent"),
             colour("playhead"),
             colour("mix"),
             colour("success"),
             colour("warning"),
             colour("error")};
  const QJsonObject stems = colours.value("stems").toObject();
  for (const QString& stem : stems.keys()) next.roles[stem] = QColor(stems[stem].toString());
  for (const auto spare : colours.value("spare_stems").toArray())
    next.spare_stems << QColor(spare.toString());
  current_theme() = next;

  colours["name"] = name;
  colours["accent_hover"] = blend(next.accent, next.text, 0.18).name();
  QString sheet = resource_bytes(":/window.qss");
  for (const QString& key : colours.keys()) sheet.replace('@' + key + '@', colours.value(key).toString());
  QApplication::setPalette(palette_of(next));
  qApp->setStyleSheet(sheet);
}

QIcon symbol(const char* name, ThemeColour colour) {
  return QIcon(new SymbolEngine(name, colour));
}

QIcon colour_dot(const QColor& colour) {
  QPixmap picture(64, 64);
  picture.fill(Qt::transparent);
  QPainter painter(&picture);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(colour);
  painter.drawEllipse(14, 14, 36, 36);
  painter.end();
  return picture;
}

QColor blend(const QColor& from, const QColor& to, double share) {
  const auto between = [share](int first, int second) { return qRound(std::lerp(first, second, share)); };
  return {between(from.red(), to.red()), between(from.green(), to.green()), between(from.blue(), to.blue())};
}

QColor with_alpha(QColor colour, double alpha) {
  colour.setAlphaF(static_cast<float>(alpha));
  return colour;
}

}  // namespace unbraid
