#pragma once

#include <QWidget>

class QBoxLayout;
class QLabel;
class QProgressBar;
class QPushButton;

namespace unbraid {

/// The editor's page while no song is open.
class WelcomeView final : public QWidget {
  Q_OBJECT

 public:
  WelcomeView();

  void set_recent(const QStringList& paths);
  /// Offers a better model than the built-in one. An empty name takes the offer away.
  void offer_model(const QString& name, const QString& size);

 signals:
  void open_requested();
  void demo_requested();
  void library_requested();
  void recent_chosen(const QString& path);
  void offer_accepted();
  void offer_declined();

 private:
  QWidget* offer_;
  QLabel* offer_text_;
  QPushButton* download_;
  QBoxLayout* recent_;
};

/// The editor's page while a song is being read.
class OpeningView final : public QWidget {
  Q_OBJECT

 public:
  OpeningView();

  void show_progress(const QString& name, double fraction);
  /// A long file is `audible` before it has been decoded.
  void show_playback(bool audible, bool playing);

 signals:
  void cancelled();
  void play_toggled();

 private:
  QLabel* name_;
  QProgressBar* progress_;
  QPushButton* play_;
};

}  // namespace unbraid
