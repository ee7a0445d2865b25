#pragma once

#include <QSet>
#include <map>

#include "app/desktop/window/services.h"
#include "app/desktop/window/tasks.h"

namespace unbraid {

struct ModelCard;
class ModelsView;
class NoticeArea;

/// Lists, downloads, adds, checks, times and removes models.
class ModelsController final : public QObject {
  Q_OBJECT

 public:
  ModelsController(Services& services, ModelsView& view, NoticeArea& notices);

  /// Makes it the model for the open song and for later ones.
  void choose(const QString& name);
  /// It is chosen once it has arrived.
  void download(const QString& name);
  /// Downloads what the model lacks, and then calls `use`.
  void fetch(const QString& name, const std::function<void()>& use);
  void add_file(const std::filesystem::path& file);
  bool is_downloading(const QString& name) const { return downloads_.contains(name); }
  /// After the store has changed.
  void refresh();

 signals:
  void chosen(const std::string& name);
  /// What is installed, or on its way.
  void list_changed();

 private:
  void end_download(const QString& name);
  ModelCard card_for(const ModelListing& listing) const;
  bool accepts_licence(const QString& name);
  void add_from_other_programs();
  void check(const QString& name);
  void measure(const QString& name);
  void remove(const QString& name);

  Services& services_;
  ModelsView& view_;
  NoticeArea& notices_;
  std::map<QString, std::stop_source> downloads_;
  QSet<QString> measuring_;
  QSet<QString> checking_;
  Tasks tasks_;
};

/// By its extension.
bool is_model_file(const std::filesystem::path& file);

}  // namespace unbraid
