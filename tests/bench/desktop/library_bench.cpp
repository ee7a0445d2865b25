// The Library page with 20,000 songs, each with a file and a cover of its own.

#include <QBuffer>
#include <QElapsedTimer>
#include <QHeaderView>
#include <QLineEdit>
#include <QPushButton>
#include <iostream>
#include <random>

#include "app/desktop/window/library_rows.h"
#include "dsp/base/text.h"
#include "dsp/os/file_status.h"
#include "dsp/os/user_folders.h"
#include "tests/app/desktop/desktop.h"
#include "tests/support/audio_files.h"
#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

constexpr int kLibrarySongs = 20'000;

class LargeLibrary : public Desktop {
 protected:
  std::string made_up_words(int count) {
    constexpr std::array kSyllables{"la", "mö",  "ri", "ton", "é",     "sha",
                                    "ku", "vel", "an", "do",  "night", "blue"};
    std::vector<std::string> words(count);
    for (std::string& word : words) {
      for (int syllable = 0; syllable < 3; ++syllable) word += kSyllables[random_() % kSyllables.size()];
    }
    return join(words, " ");
  }

  std::string made_up_thumbnail() {
    QImage blotches(24, 24, QImage::Format_RGB32);
    for (int pixel = 0; pixel < 24 * 24; ++pixel)
      blotches.setPixel(pixel % 24, pixel / 24, random_() | 0xff000000);
    QBuffer file;
    blotches.save(&file, "PNG");
    return make_thumbnail({"image/png", file.data().toStdString()});
  }

  /// Every tenth has a memory, and thirty are in a set.
  void fill_library() {
    const std::string audio = contents_of(write_audio(folder / "one.wav", noise(1, 500)));
    std::vector<SongFacts> facts;
    for (int number = 0; number < kLibrarySongs; ++number) {
      const std::string title = made_up_words(3);
      const auto file =
          write_bytes(folder / concat("music/", number / 12, '/', number, ' ', title, ".wav"), audio);
      facts.push_back({.file = file,
                       .revision = *file_revision(file),
                       .fingerprint = concat(number),
                       .title = title,
                       .artist = made_up_words(2),
                       .album = made_up_words(2),
                       .seconds = 120.0 + number % 200,
                       .bpm = 60 + random_() % 120,
                       .key = Key{number % kPitchClasses},
                       .thumbnail = made_up_thumbnail()});
    }
    Library library(data_folder() / "library.sqlite");
    const std::vector<SongId> songs = library.songs.add(facts);
    for (int number = 0; number < kLibrarySongs; number += 10)
      library.memories.keep(songs[number],
                            {.arrangement = {.strips = {{"vocals", {.mute = true}}}, .semitones = 2}});
    library.sets.insert(library.sets.create("Friday"), std::span(songs).first(30));
  }

  /// With the repaint that shows its result.
  double milliseconds_for(const std::function<void()>& action) {
    QElapsedTimer timer;
    timer.start();
    in_window([&] {
      action();
      window->repaint();
      return true;
    });
    return static_cast<double>(timer.nsecsElapsed()) / 1e6;
  }

  static void print(const std::string& what, double milliseconds, double bound) {
    std::cout << "  " << what << ": " << fixed(milliseconds, 1) << " ms\n";
    EXPECT_LT(milliseconds, bound) << what;
  }

 private:
  std::mt19937 random_{1};
};

TEST_F(LargeLibrary, OpensSearchesAndSortsQuickly) {
  fill_library();
  std::cout << "  the library's file: "
            << std::filesystem::file_size(data_folder() / "library.sqlite") / 1'000'000 << " MB\n";
  output_of({"sync"});  // or the library's first write would wait for all those new files to reach the disk
  QElapsedTimer since_launch;
  since_launch.start();
  run([&] {
    const double opening = milliseconds_for([&] {
      for (QPushButton* const tab : window->findChildren<QPushButton*>()) {
        if (tab->text() == "Library") tab->click();
      }
    });
    print("from launch to the page", static_cast<double>(since_launch.elapsed()), 1000);
    print("from a click to the page", opening, 1000);
    auto& list = *in_window([] { return qobject_cast<IdList*>(find("Songs")); });
    auto& search = *in_window([] { return qobject_cast<QLineEdit*>(find("Search")); });
    ASSERT_EQ(in_window([&] { return list.ids().size(); }), kLibrarySongs);

    double slowest = 0;
    for (const QString phrase : {"lamo night blue", "no such song"}) {
      for (auto typed = 1; typed <= phrase.size(); ++typed)
        slowest = std::max(slowest, milliseconds_for([&] { search.setText(phrase.left(typed)); }));
      EXPECT_EQ(in_window([&] { return list.ids().empty(); }), phrase == "no such song");
      slowest = std::max(slowest, milliseconds_for([&] { search.clear(); }));
    }
    print("the slowest of 29 searches", slowest, 100);

    slowest = 0;
    for (int column = 0; column <= SongBrowser::stems; ++column) {
      slowest = std::max(
          slowest, milliseconds_for([&] { list.header()->setSortIndicator(column, Qt::DescendingOrder); }));
    }
    print("the slowest sort", slowest, 100);
  });
}

}  // namespace
}  // namespace unbraid::test
