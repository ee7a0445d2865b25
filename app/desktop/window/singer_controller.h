#pragma once

#include "app/desktop/window/services.h"
#include "app/desktop/window/session.h"
#include "app/engine/voices/hearing.h"

namespace unbraid {

class NoticeArea;
class SingerMenu;

/// Does what the singer menu asks: finds the singers and exports a style in the background, and puts changes
/// into the session.
class SingerController final : public QObject {
  Q_OBJECT

 public:
  SingerController(Services& services, Session& session, SingerMenu& menu, NoticeArea& notices,
                   QWidget* window);

  bool is_exporting() const;

 private:
  /// Runs on a thread of its own.
  using Listening = std::function<Tasks::Sequel(const voices::Vocal&, const voices::Listener&)>;

  void change(const QString& name, const Singers& singers);
  void find(int count);
  void rename(int singer);
  void export_style(FrameRange range);
  /// Hands `range` of the final vocals, as edited, to `work`. It takes the place of any job on that `topic`.
  void listen(const QString& topic, const QString& doing, FrameRange range, const std::string& encoder,
              const Listening& work);
  void cancel(const QString& topic);

  Services& services_;
  Session& session_;
  NoticeArea& notices_;
  QWidget* window_;
  std::map<QString, std::stop_source> running_;  // by topic
  Tasks tasks_;
};

}  // namespace unbraid
