#pragma once

#include <QDBusAbstractAdaptor>
#include <QDBusConnection>
#include <QDBusObjectPath>
#include <QTimer>

#include "app/desktop/window/remote_control.h"

// GNOME, KDE and their like take the media keys for themselves, and pass them on by MPRIS. The names of the
// properties and slots below are that standard's.

namespace unbraid {

/// Offers the transport on the session's bus while it lives, if there is one.
class Mpris final : public QObject {
 public:
  Mpris(RemoteControl& remote, Session& session, Transport& transport, QWidget& window);
  ~Mpris() override;

 private:
  QString connection_name_;
  QTimer timer_;
  QVariantMap announced_;
};

class MprisApplication final : public QDBusAbstractAdaptor {
  Q_OBJECT
  Q_CLASSINFO("D-Bus Interface", "org.mpris.MediaPlayer2")
  Q_PROPERTY(QString Identity READ identity CONSTANT)
  Q_PROPERTY(QString DesktopEntry READ desktop_entry CONSTANT)
  Q_PROPERTY(bool CanRaise READ yes CONSTANT)
  Q_PROPERTY(bool CanQuit READ no CONSTANT)
  Q_PROPERTY(bool HasTrackList READ no CONSTANT)
  Q_PROPERTY(QStringList SupportedUriSchemes READ none CONSTANT)
  Q_PROPERTY(QStringList SupportedMimeTypes READ none CONSTANT)

 public:
  MprisApplication(QObject* owner, QWidget& window) : QDBusAbstractAdaptor(owner), window_(window) {}

 public slots:
  void Raise();

 private:
  static QString identity();
  static QString desktop_entry();
  static bool yes() { return true; }
  static bool no() { return false; }
  static QStringList none() { return {}; }

  QWidget& window_;
};

/// Times are in microseconds.
class MprisPlayer final : public QDBusAbstractAdaptor {
  Q_OBJECT
  Q_CLASSINFO("D-Bus Interface", "org.mpris.MediaPlayer2.Player")
  Q_PROPERTY(QString PlaybackStatus READ status)
  Q_PROPERTY(QVariantMap Metadata READ metadata)
  Q_PROPERTY(qlonglong Position READ position)
  Q_PROPERTY(double Rate READ speed)
  Q_PROPERTY(double MinimumRate READ slowest CONSTANT)
  Q_PROPERTY(double MaximumRate READ fastest CONSTANT)
  Q_PROPERTY(bool CanControl READ yes CONSTANT)
  Q_PROPERTY(bool CanPlay READ has_song)
  Q_PROPERTY(bool CanPause READ has_song)
  Q_PROPERTY(bool CanSeek READ has_song)
  Q_PROPERTY(bool CanGoNext READ has_song)
  Q_PROPERTY(bool CanGoPrevious READ has_song)

 public:
  MprisPlayer(QObject* owner, RemoteControl& remote, Session& session, Transport& transport)
      : QDBusAbstractAdaptor(owner), remote_(remote), session_(session), transport_(transport) {}

 public slots:
  void PlayPause() { remote_.perform("play"); }
  void Play() { transport_.play(); }
  void Pause() { transport_.pause(); }
  void Stop() { transport_.pause(); }
  void Next() { remote_.perform("next"); }
  void Previous() { remote_.perform("previous"); }
  void Seek(qlonglong offset);
  void SetPosition(const QDBusObjectPath& /*track*/, qlonglong target) {
    Seek(std::max(target, 0LL) - position());
  }

 signals:
  void Seeked(qlonglong position);

 private:
  QString status() const;
  QVariantMap metadata() const;
  qlonglong position() const;
  double speed() const { return session_.arrangement().speed; }
  bool has_song() const { return session_.song() != nullptr; }
  static double slowest() { return kMinSpeed; }
  static double fastest() { return kMaxSpeed; }
  static bool yes() { return true; }

  RemoteControl& remote_;
  Session& session_;
  Transport& transport_;
};

}  // namespace unbraid
