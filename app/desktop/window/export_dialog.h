#pragma once

#include <QDialog>

#include "app/desktop/window/export_fields.h"
#include "app/desktop/window/preferences.h"
#include "app/desktop/window/session.h"

namespace unbraid {

/// What to make of the open song, and where.
struct ExportRequest {
  ExportOptions options;
  Arrangement arrangement;
  std::optional<FrameRange> range;
  std::filesystem::path folder;
};

/// What the dialog has to offer, and what it starts out with.
struct ExportSubject {
  std::optional<Selection> selection;
  bool of_selection = false;
  std::optional<int> singer;  // who then takes the place of the mix
};

Origin origin_of(const Session& session);
/// What the file of the mix is called: a preset's title, if the mixer is set to one.
std::string mix_title_of(const Session& session);

class ExportDialog final : public QDialog {
  Q_OBJECT

 public:
  ExportDialog(const Session& session, const Preferences& preferences, const ExportSubject& subject,
               QWidget* parent);

  /// Throws if the choices do not fit together, in which case the dialog cannot be accepted.
  ExportRequest request() const;

 private:
  enum class Extent { song, selection, loop };

  Extent extent() const;
  void check();

  const Session& session_;
  std::optional<Selection> selection_;
  Singers singers_;
  std::optional<int> singer_;
  QComboBox* extent_;
  QCheckBox* with_mixer_;
  ExportFields* fields_;
  FolderField* folder_;
  QLabel* warning_;
  QPushButton* accept_;
};

}  // namespace unbraid
