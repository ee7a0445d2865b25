#include "app/cli/model_list.h"

#include <algorithm>

#include "dsp/base/quantities.h"
#include "dsp/base/text.h"
#include "model/store/model_summary.h"

namespace unbraid::cli {
namespace {

std::string about_model(const ModelListing& model, const ModelSummary& summary) {
  std::string about = model.published.description;
  if (!summary.gives.empty()) about += ". Gives " + summary.gives;
  if (!model.published.licence.empty()) about += " (" + model.published.licence + ")";
  const bool failed = summary.check && summary.check->verdict == Verdict::failed;
  return failed ? "FAILED ITS CHECK. " + about : about;
}

JsonObject listing_event(const ModelListing& model, const ModelSummary& summary) {
  const CatalogueEntry& published = model.published;
  JsonObject event = json_event(published.separates()    ? "model"
                                : published.is_encoder() ? "encoder"
                                                         : "analyser");
  event.text("model", model.name).boolean("installed", model.installed);
  event.boolean("default", model.name == kDefaultModel).integer("bytes", published.bytes);
  published.sdr ? event.number("sdr", *published.sdr, 2) : event.null("sdr");
  event.text("description", published.description).text("licence", published.licence);
  event.texts("stems", summary.stems).integer("download_bytes", summary.download_bytes);
  summary.song_seconds ? event.number("song_seconds", *summary.song_seconds, 0) : event.null("song_seconds");
  summary.check ? event.text("check", name_of(summary.check->verdict)) : event.null("check");
  return event;
}

}  // namespace

void list_models(const ModelStore& store, Output& output) {
  std::vector<ModelListing> models = store.list();
  for (const CatalogueEntry& entry : store.catalogue().entries) {
    if (!entry.separates()) models.push_back({entry.name, store.is_installed(entry.name), entry});
  }
  int name_columns = 0;
  for (const ModelListing& model : models) name_columns = std::max(name_columns, columns_of(model.name) + 2);
  const auto row = [&](std::string_view name, std::string_view state, std::string_view size,
                       std::string_view sdr, std::string_view time, std::string_view about) {
    output.result(concat(padded(name, name_columns), padded(state, 11), padded(size, 10), padded(sdr, 9),
                         padded(time, 8), about));
  };
  row("Model", "State", "Size", "SDR", "Time", "Description");
  for (const ModelListing& model : models) {
    const CatalogueEntry& published = model.published;
    const ModelSummary summary = !published.separates()
                                     ? ModelSummary{.download_bytes = model.installed ? 0 : published.bytes}
                                     : summarise(store, model.name);
    row(model.name, model.installed ? "installed" : "available",
        size_text(summary.download_bytes > 0 ? summary.download_bytes : published.bytes),
        published.sdr ? fixed(*published.sdr, 1) + " dB" : "",
        summary.song_seconds ? rough_time_text(*summary.song_seconds) : "", about_model(model, summary));
    output.event(listing_event(model, summary));
  }
  if (!output.wants_json()) {
    output.status(concat("Time is an estimate for a song of ", clock_text(kUsualSongSeconds),
                         " on this machine. The size of an available model is what it would download."));
  }
}

JsonObject check_event(const CheckResult& result) {
  JsonObject stems;
  for (const CheckScore& score : result.scores) {
    stems.object(score.stem,
                 JsonObject().number("si_sdr", score.separated, 2).number("untouched", score.untouched, 2));
  }
  JsonObject event = json_event("check").text("model", result.model).text("verdict", name_of(result.verdict));
  event.text("cause", result.cause).object("stems", stems).texts("unscored", result.unscored);
  result.fast_agreement ? event.number("fast_agreement", *result.fast_agreement, 1)
                        : event.null("fast_agreement");
  result.arithmetic ? event.text("arithmetic", name_of(*result.arithmetic)) : event.null("arithmetic");
  return event.boolean("needs_exact", result.needs_exact());
}

void print_check(const CheckResult& result, Output& output) {
  int name_columns = 8;
  for (const CheckScore& score : result.scores)
    name_columns = std::max(name_columns, columns_of(score.stem) + 2);
  const auto row = [&](std::string_view stem, std::string_view separated, std::string_view untouched,
                       std::string_view gain) {
    output.result(
        concat("  ", padded(stem, name_columns), padded(separated, 11), padded(untouched, 15), gain));
  };
  const auto decibels = [](double value) { return fixed(value, 1) + " dB"; };
  output.result(describe(result));
  if (!result.scores.empty()) row("Stem", "SI-SDR", "Untouched mix", "Gain");
  for (const CheckScore& score : result.scores)
    row(score.stem, decibels(score.separated), decibels(score.untouched), decibels(score.gain()));
  if (!result.unscored.empty()) output.result("  The clip cannot score " + join(result.unscored, ", "));
  if (!result.fast_agreement) return;
  const std::string_view bits = result.arithmetic == Precision::int8 ? "8" : "16";
  output.result(
      concat("  fast agrees with exact to ", decibels(*result.fast_agreement), ", in ", bits, " bits"));
}

}  // namespace unbraid::cli
