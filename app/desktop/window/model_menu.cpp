#include "app/desktop/window/model_menu.h"

#include <QCoreApplication>
#include <QWidgetAction>

#include "model/store/model_summary.h"
#include "ui/controls.h"
#include "ui/text_format.h"

namespace unbraid {
namespace {

struct ModelMenu {
  Q_DECLARE_TR_FUNCTIONS(ModelMenu)
};

/// Each gives the four usual stems, and takes longer than the one before.
QList<std::pair<std::string, QString>> model_grades() {
  return {{std::string(kBuiltinModel), ModelMenu::tr("Quick")},
          {std::string(kDefaultModel), ModelMenu::tr("Better")},
          {"best-four", ModelMenu::tr("Best")}};
}

void add_caption(QMenu& menu, const QString& text) {
  auto* const action = new QWidgetAction(&menu);
  action->setDefaultWidget(
      make_panel(nullptr, row({make_label(text.toUpper(), "caption")}, 0, {12, 6, 12, 4})));
  menu.addAction(action);
}

QString cost_text(const Services& services, const ModelListing& listing, const ModelSummary& summary,
                  double song_seconds) {
  const QMap<QString, double>& measured = services.preferences.song_seconds;
  const QString name = to_qt(listing.name);
  const std::optional<double> usual =
      measured.contains(name) ? std::optional(measured[name]) : summary.song_seconds;
  QStringList costs;
  if (usual) costs << ModelMenu::tr("about %1").arg(duration_text(*usual * song_seconds / kUsualSongSeconds));
  if (!listing.installed) costs << ModelMenu::tr("download %1").arg(bytes_text(summary.download_bytes));
  return costs.join("  ·  ");
}

}  // namespace

QString model_title(const Services& services, const std::string& name) {
  for (const auto& [model, grade] : model_grades()) {
    if (model == name) return grade;
  }
  const bool is_job = services.store.catalogue().find_recipe(name) != nullptr;
  const bool has_makers_name = name.find('_') != std::string::npos;
  return is_job && !has_makers_name ? to_qt(stem_title(name)).replace('-', ' ') : to_qt(name);
}

void offer_models(QMenu& menu, const Services& services, double song_seconds, const std::string& current,
                  const std::function<void(const QString& name)>& pick) {
  std::vector<ModelListing> left = services.store.list();
  const auto add_group = [&](const QString& caption,
                             const std::function<bool(const ModelListing&)>& belongs) {
    bool captioned = caption.isEmpty();
    for (const ModelListing& listing : left) {
      if (!belongs(listing)) continue;
      const ModelSummary summary = summarise(services.store, listing.name);
      if (!summary.usable) continue;
      if (!std::exchange(captioned, true)) {
        menu.addSeparator();
        add_caption(menu, caption);
      }
      const QString name = to_qt(listing.name);
      const QString title = model_title(services, listing.name).replace('&', "&&");
      QAction* const action =
          menu.addAction(title + '\t' + cost_text(services, listing, summary, song_seconds));
      action->setCheckable(true);
      action->setChecked(listing.name == current);
      action->setToolTip(plain_tooltip(ModelMenu::tr("%1 gives %2.").arg(name, to_qt(summary.gives))));
      QObject::connect(action, &QAction::triggered, &menu, [pick, name] { pick(name); });
    }
    std::erase_if(left, belongs);
  };
  menu.setToolTipsVisible(true);
  add_caption(menu, ModelMenu::tr("Drums, bass, other and vocals"));
  for (const auto& grade : model_grades())
    add_group({}, [&grade](const ModelListing& listing) { return listing.name == grade.first; });
  add_group(ModelMenu::tr("Other jobs"), [&services](const ModelListing& listing) {
    return services.store.catalogue().find_recipe(listing.name) != nullptr;
  });
  add_group(ModelMenu::tr("Also installed"), [](const ModelListing& listing) { return listing.installed; });
}

}  // namespace unbraid
