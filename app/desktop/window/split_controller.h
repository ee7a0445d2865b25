#pragma once

#include <QMenu>

#include "app/desktop/window/models_controller.h"
#include "app/desktop/window/session.h"

namespace unbraid {

class EditorView;

/// Builds on the open song's model: splits a stem further, joins it again, averages another model in, and
/// saves the result as a recipe. Each step gives another Combination, whose earlier stages are in the cache.
class SplitController final : public QObject {
  Q_OBJECT

 public:
  SplitController(Services& services, Session& session, ModelsController& models, EditorView& view,
                  NoticeArea& notices);

  /// For the menu bar. It acts on the current lane.
  QMenu& menu() { return *menu_; }

 signals:
  /// An installed model for the open song alone.
  void chosen(const std::string& name);

 private:
  /// A recipe that was made to split a stem of this name.
  struct Job {
    std::string stem;
    std::string model;
    QString parts;  // such as "lead and backing"
  };

  Combination current() const;
  void find_jobs();
  const Job* job_for(const std::string& stem) const;
  void show_hints();
  void split_at_once(const std::string& stem, QPoint position);
  void fill(QMenu& menu, const std::string& stem);
  void add_models(QMenu& menu, const std::function<Combination(const std::string& model)>& with);
  Combination split(const std::string& stem, const std::string& model) const;
  Combination joined(const std::string& stem) const;
  void use(const Combination& combination);
  void save();

  Services& services_;
  Session& session_;
  ModelsController& models_;
  EditorView& view_;
  NoticeArea& notices_;
  QMenu* menu_;
  std::vector<Job> jobs_;
};

}  // namespace unbraid
