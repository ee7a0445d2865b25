#include "app/desktop/window/model_comparison.h"

#include "app/desktop/window/model_menu.h"
#include "ui/controls.h"
#include "ui/editor_view.h"
#include "ui/notice_area.h"
#include "ui/text_format.h"

namespace unbraid {
namespace {

int percent_final(const Track& track, FrameRange range) {
  int blocks = 0;
  int done = 0;
  for (Frame start = range.start / kTrackBlock * kTrackBlock; start < range.end; start += kTrackBlock) {
    ++blocks;
    if (track.quality({start, start + kTrackBlock}) == Quality::final) ++done;
  }
  return blocks == 0 ? 100 : 100 * done / blocks;
}

}  // namespace

ModelComparison::ModelComparison(Services& services, Session& session, Transport& transport,
                                 ModelsController& models, EditorView& view, NoticeArea& notices)
    : services_(services),
      session_(session),
      transport_(transport),
      view_(view),
      notices_(notices),
      menu_(new QMenu(tr("&Compare on a Loop With"), &view)),
      switch_(make_action(this, tr("Hear the Other Model"), {Qt::Key_C})) {
  make_row();
  view.commands().all->addAction(menu_->menuAction());
  view.commands().all->addAction(switch_);
  switch_->setEnabled(false);
  connect(switch_, &QAction::triggered, this, [this] { hear(session_.track() == sides_[0] ? 1 : 0); });
  connect(menu_, &QMenu::aboutToShow, this, [this, &models] {
    menu_->clear();
    offer_models(*menu_, services_, session_.song()->shape().seconds(), session_.track()->model().name,
                 [this, &models](const QString& name) {
                   const auto load = [this, name] { load_rival(name.toStdString()); };
                   services_.store.is_installed(name.toStdString()) ? load() : models.fetch(name, load);
                 });
  });
  connect(&session, &Session::track_changed, this, [this] {
    if (std::ranges::count(sides_, session_.track()) == 0 || !session_.track()) end();
  });
  connect(&timer_, &QTimer::timeout, this, &ModelComparison::show_sides);
  timer_.setInterval(std::chrono::milliseconds(100));
}

void ModelComparison::make_row() {
  QBoxLayout* const line = row({make_label(tr("COMPARE"), "caption"), 8}, 6, {16, 0, 10, 1});
  for (int side = 0; side < 2; ++side) {
    buttons_[side] = make_button({}, "compact");
    buttons_[side]->setCheckable(true);
    buttons_[side]->setAccessibleName(side == 0 ? tr("Hear model A") : tr("Hear model B"));
    connect(buttons_[side], &QPushButton::clicked, this, [this, side] { hear(side); });
    line->addWidget(buttons_[side]);
  }
  QPushButton* const keep = make_button(tr("Keep this one"), "compact");
  connect(keep, &QPushButton::clicked, this, &ModelComparison::end);
  line->addSpacing(8);
  line->addWidget(
      new ElidedLabel(tr("Solo a stem, and press C to switch between them as the loop plays."), "dim"));
  line->addStretch(1);
  line->addWidget(keep);
  row_ = make_panel("bar-above", line);
  row_->setFixedHeight(32);
  view_.add_cue_row(row_);
  row_->hide();
}

FrameRange ModelComparison::compared_range() const {
  constexpr int kUsualSeconds = 10;
  if (session_.looping()) return *session_.loop();
  if (const auto& selection = view_.timeline().selection()) return selection->range;
  const AudioShape song = session_.song()->shape();
  const Frame end = std::min(transport_.position() + kUsualSeconds * song.rate, song.frames);
  return {std::max<Frame>(end - kUsualSeconds * song.rate, 0), end};
}

void ModelComparison::load_rival(const std::string& name) {
  if (!session_.song() || name == session_.track()->model().name) return;
  end();
  const FrameRange range = compared_range();
  loading_ = tasks_.start(
      [this, name, range, song = session_.song(),
       cache = services_.cache()](const std::stop_token& /*stop*/) -> Tasks::Sequel {
        // With no preview, which would be a third model.
        const TrackOptions options{
            .model = services_.model(name), .pool = &services_.pool, .playhead = range.start};
        return [this, range,
                rival = std::make_shared<Track>(song->decoded.audio, song->profile, cache, options)] {
          session_.set_loop(range, true);
          begin(rival);
        };
      },
      [this](const QString& message) { notices_.post("compare", {Notice::Kind::error, sentence(message)}); });
}

void ModelComparison::begin(std::shared_ptr<Track> rival) {
  sides_ = {session_.track(), std::move(rival)};
  row_->show();
  timer_.start();
  show_sides();
  transport_.play();
}

void ModelComparison::end() {
  loading_.request_stop();
  timer_.stop();
  row_->hide();
  switch_->setEnabled(false);
  aimed_at_.reset();
  for (std::shared_ptr<Track>& side : sides_) {
    if (side) tasks_.dispose(std::move(side));
  }
}

void ModelComparison::hear(int side) {
  if (session_.track() != sides_[side]) session_.set_track(sides_[side]);
  aimed_at_.reset();  // since a track that is shown goes on from the playhead
  show_sides();
}

void ModelComparison::show_sides() {
  const FrameRange range = session_.loop().value_or(FrameRange{0, session_.song()->shape().frames});
  const bool moved = std::exchange(aimed_at_, range) != range;
  for (int side = 0; side < 2; ++side) {
    Track& track = *sides_[side];
    if (moved) track.seek(range.start);
    const int percent = percent_final(track, range);
    const bool heard = session_.track() == sides_[side];
    QString text = QString("%1: %2").arg(side == 0 ? "A" : "B", model_title(services_, track.model().name));
    if (percent < 100) text += track.failure() ? tr(", stopped") : tr(", separating %1%").arg(percent);
    if (track.failure()) buttons_[side]->setToolTip(plain_tooltip(track.failure()->what()));
    buttons_[side]->setText(text.replace('&', "&&"));
    buttons_[side]->setChecked(heard);
    buttons_[side]->setEnabled(heard || percent == 100);
    if (!heard) switch_->setEnabled(percent == 100);
  }
}

}  // namespace unbraid
