#pragma once

#include "app/desktop/window/library_work.h"
#include "app/desktop/window/set_exporter.h"
#include "app/desktop/window/set_player.h"

namespace unbraid {

class SetPanel;

/// Joins the set panel to the library's set lists.
class SetController final : public QObject {
  Q_OBJECT

 public:
  /// Runs a change to the library, reports its failure, and shows the library anew.
  using Attempt = std::function<void(const std::function<void()>& change)>;

  SetController(Services& services, SongMemory& memory, LibraryWork& work, SetPlayer& player,
                SetExporter& exporter, Attempt attempt, QWidget* window);

  /// The page takes it into its layout.
  SetPanel* panel() const { return panel_; }

  /// To the set that is shown, which is made if there is none.
  void add(const std::vector<SongId>& songs, std::optional<EntryId> before = {});
  /// Reads the library again. `usual_model` separates the songs that have none of their own.
  void refresh(const std::string& usual_model);
  void show_entries();

 private:
  void connect_sets();
  void connect_entries();
  void name_set(const QString& title, const QString& proposal,
                const std::function<void(const std::string&)>& use);
  void delete_set();
  void remove_selected();
  std::optional<Strips> shared_mix() const;
  void change_selected(const std::function<void(Performance&)>& how);
  const StemLayout& stems_of(const std::string& model);

  Services& services_;
  SetLists& sets_;
  SongMemory& memory_;
  LibraryWork& work_;
  SetPlayer& player_;
  SetExporter& exporter_;
  Attempt attempt_;
  QWidget* window_;
  SetPanel* panel_;
  std::optional<SetList> shown_;
  std::vector<PlannedSong> plans_;
  std::map<std::string, StemLayout> layouts_;  // by model
};

}  // namespace unbraid
