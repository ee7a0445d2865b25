#pragma once

#include <QHash>
#include <QWidget>
#include <optional>
#include <vector>

class QBoxLayout;
class QProgressBar;

namespace unbraid {

struct ModelCard {
  QString name;
  QString description;
  QString gives;  // its stems
  QString licence;
  QString check;  // what its check found, if it has had one
  bool failed_check = false;
  std::int64_t bytes = 0;  // of its files if it is installed, and otherwise still to download
  std::optional<double> sdr;
  std::optional<double> song_seconds;  // to separate four minutes here
  bool measured = false;               // or else that is an estimate
  bool is_recipe = false;
  bool usable = true;  // by itself
  bool installed = false;
  bool removable = false;
  bool chosen = false;
  bool downloading = false;
  bool measuring = false;
  bool checking = false;
};

/// The model manager's page.
class ModelsView final : public QWidget {
  Q_OBJECT

 public:
  ModelsView();

  void set_cards(const std::vector<ModelCard>& cards);
  void set_progress(const QString& name, double fraction);

 signals:
  void chosen(const QString& name);
  void download_requested(const QString& name);
  void download_cancelled(const QString& name);
  void measure_requested(const QString& name);
  void remove_requested(const QString& name);
  void check_requested(const QString& name);
  void add_requested();
  void search_requested();

 private:
  QWidget* make_card(const ModelCard& card);
  QWidget* make_time(const ModelCard& card);
  QLayout* make_card_buttons(const ModelCard& card);

  QBoxLayout* cards_;
  QHash<QString, QProgressBar*> downloads_;
};

}  // namespace unbraid
