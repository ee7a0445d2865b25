#pragma once

#include <curl/curl.h>

#include <chrono>
#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <string>

#include "dsp/os/file.h"

namespace unbraid {

class Transfer;

/// The file that a download fills. Several transfers may ask for the rest of it, and the first to answer
/// writes it.
struct DownloadTarget {
  File& file;
  std::int64_t total = 0;
  std::int64_t held = 0;  // bytes, from the start
  const Transfer* writer = nullptr;
};

struct TransferFailure {
  std::string cause;  // empty if the file is whole
  /// The server said that it is busy, so asking again may work.
  bool passing = false;
  std::optional<std::chrono::seconds> asked_wait;
};

/// One request for the rest of a file, through any proxy that the environment names. It moves on whenever
/// `multi` is performed.
class Transfer {
 public:
  Transfer(CURLM* multi, const std::string& url, DownloadTarget& target);
  ~Transfer();
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;

  /// Tells each transfer of `multi` that has ended how it did.
  static void collect_results(CURLM* multi);

  bool has_ended() const { return result_.has_value(); }
  /// Once it has ended. A failure of the disk is thrown, since no server can mend it.
  TransferFailure failure() const;

 private:
  static std::size_t receive(const char* bytes, std::size_t size, std::size_t count, Transfer* self);
  bool append(std::string_view bytes);
  bool accept_answer();
  long number(CURLINFO which) const;
  std::string header(const char* name) const;
  TransferFailure http_failure() const;

  CURLM* multi_;
  DownloadTarget& target_;
  std::int64_t offset_;  // in the file, of the next byte to arrive
  std::string refusal_;  // why the answer is not the file
  std::exception_ptr disk_failure_;
  std::optional<CURLcode> result_;
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy_{curl_easy_init(), curl_easy_cleanup};
};

}  // namespace unbraid
