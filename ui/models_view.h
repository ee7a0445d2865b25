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
  QString licence;
  std::int64_t bytes = 0;
  std::optional<double> sdr;
  std::optional<double> song_seconds;  // to separate four minutes here
  bool installed = false;
  bool removable = false;
  bool chosen = false;
  bool downloading = false;
  bool measuring = false;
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
  void add_requested();

 private:
  QWidget* make_card(const ModelCard& card);
  QLayout* make_card_buttons(const ModelCard& card);

  QBoxLayout* cards_;
  QHash<QString, QProgressBar*> downloads_;
};

}  // namespace unbraid
