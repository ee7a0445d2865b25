#include "app/desktop/window/mpris.h"

#include <QDBusMessage>
#include <QGuiApplication>

#include "ui/text_format.h"

namespace unbraid {
namespace {

constexpr const char* kMprisPath = "/org/mpris/MediaPlayer2";
constexpr double kMicroseconds = 1e6;

}  // namespace

Mpris::Mpris(RemoteControl& remote, Session& session, Transport& transport, QWidget& window) {
  // By its address, since D-Bus would otherwise start a bus where there is none.
  const QString address = qEnvironmentVariable("DBUS_SESSION_BUS_ADDRESS");
  if (address.isEmpty()) return;
  connection_name_ =
      QString("org.mpris.MediaPlayer2.unbraid.instance%1").arg(QCoreApplication::applicationPid());
  QDBusConnection bus = QDBusConnection::connectToBus(address, connection_name_);
  new MprisApplication(this, window);
  const auto* const player = new MprisPlayer(this, remote, session, transport);
  if (!bus.registerObject(kMprisPath, this) || !bus.registerService(connection_name_)) return;
  connect(&timer_, &QTimer::timeout, this, [this, player] {
    QVariantMap state;
    for (const char* const name : {"PlaybackStatus", "Metadata", "Rate", "CanPlay", "CanPause", "CanSeek",
                                   "CanGoNext", "CanGoPrevious"})
      state[name] = player->property(name);
    if (std::exchange(announced_, state) == state) return;
    QDBusMessage message =
        QDBusMessage::createSignal(kMprisPath, "org.freedesktop.DBus.Properties", "PropertiesChanged");
    message << QString("org.mpris.MediaPlayer2.Player") << state << QStringList();
    QDBusConnection(connection_name_).send(message);
  });
  timer_.start(std::chrono::milliseconds(250));
}

Mpris::~Mpris() {
  if (!connection_name_.isEmpty()) QDBusConnection::disconnectFromBus(connection_name_);
}

void MprisApplication::Raise() {
  window_.raise();
  window_.activateWindow();
}

QString MprisApplication::identity() {
  return QCoreApplication::applicationName();
}

QString MprisApplication::desktop_entry() {
  return QGuiApplication::desktopFileName();
}

void MprisPlayer::Seek(qlonglong offset) {
  remote_.skip(static_cast<double>(offset) / kMicroseconds);
  emit Seeked(position());
}

QString MprisPlayer::status() const {
  if (!has_song()) return "Stopped";
  return transport_.player().playing() ? "Playing" : "Paused";
}

QVariantMap MprisPlayer::metadata() const {
  if (!has_song()) return {};
  const Song& song = *session_.song();
  const QString title = to_qt(song.tags.text("TITLE"));
  return {{"mpris:trackid", QVariant::fromValue(QDBusObjectPath("/org/unbraid/song"))},
          {"mpris:length", std::llround(song.shape().seconds() * kMicroseconds)},
          {"xesam:title", title.isEmpty() ? path_text(song.file.stem()) : title},
          {"xesam:artist", QStringList{to_qt(song.tags.text("ARTIST"))}}};
}

qlonglong MprisPlayer::position() const {
  if (!has_song()) return 0;
  return std::llround(static_cast<double>(transport_.position()) * kMicroseconds /
                      session_.song()->shape().rate);
}

}  // namespace unbraid
