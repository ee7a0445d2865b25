#include "model/import/download.h"

#include <curl/curl.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/base/version.h"
#include "dsp/os/user_folders.h"
#include "model/import/sha256.h"

namespace unbraid {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

/// With HF_ENDPOINT set, it stands in for Hugging Face, and goes first: its user chose it for a reason.
std::vector<std::string> mirrors_of(const CatalogueEntry& entry) {
  constexpr std::string_view kHub = "https://huggingface.co/";
  std::vector<std::string> urls = entry.urls;
  const auto endpoint = environment("HF_ENDPOINT");
  if (!endpoint) return urls;
  const auto others =
      std::partition(urls.begin(), urls.end(), [&](const auto& url) { return url.starts_with(kHub); });
  for (std::string& url : std::span(urls.begin(), others)) {
    url.replace(0, kHub.size(), endpoint->substr(0, endpoint->find_last_not_of('/') + 1) + '/');
  }
  return urls;
}

/// Without any user name or password.
std::string host_of(std::string_view url) {
  if (const std::size_t scheme = url.find("://"); scheme != std::string_view::npos)
    url.remove_prefix(scheme + 3);
  url = url.substr(0, url.find('/'));
  return printable(url.substr(url.rfind('@') + 1));
}

/// One request for the rest of a file.
class Transfer {
 public:
  Transfer(const std::string& url, File& file, std::int64_t total, const FetchOptions& options)
      : file_(file), total_(total), options_(options), offset_(file.size()) {
    if (!easy_ || !multi_) throw Error("cannot start a download");
    const auto set = [&](CURLoption option, auto value) { curl_easy_setopt(easy_.get(), option, value); };
    set(CURLOPT_URL, url.c_str());
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_FOLLOWLOCATION, 1L);
    set(CURLOPT_MAXREDIRS, 10L);
    set(CURLOPT_FAILONERROR, 1L);
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_QUICK_EXIT, 1L);  // or giving up would wait for a name lookup that hangs
    set(CURLOPT_LOW_SPEED_LIMIT, 100L);
    set(CURLOPT_LOW_SPEED_TIME, 30L);
    set(CURLOPT_USERAGENT, concat("unbraid/", version()).c_str());
    if (offset_ > 0) set(CURLOPT_RANGE, concat(offset_, '-').c_str());
    set(CURLOPT_WRITEDATA, this);
    set(CURLOPT_WRITEFUNCTION, &Transfer::receive);
    curl_multi_add_handle(multi_.get(), easy_.get());
  }
  ~Transfer() { curl_multi_remove_handle(multi_.get(), easy_.get()); }
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;

  /// Why the server failed, or nothing. A failure of the disk is thrown, since no mirror can mend it.
  std::string run(Clock::time_point answer_by) {
    for (int running = 1; curl_multi_perform(multi_.get(), &running) == CURLM_OK && running > 0;) {
      throw_if_stopped(options_.stop);
      // A redirect is no answer yet: the host that it names may be the one that is blocked.
      if (status() / 100 != 2 && Clock::now() > answer_by) return "no answer in time";
      curl_multi_poll(multi_.get(), nullptr, 0, 20, nullptr);
    }
    if (disk_failure_) std::rethrow_exception(disk_failure_);
    int queued = 0;
    const CURLMsg* const message = curl_multi_info_read(multi_.get(), &queued);
    const CURLcode result = message != nullptr ? message->data.result : CURLE_FAILED_INIT;
    if (result == CURLE_HTTP_RETURNED_ERROR) return concat("HTTP status ", status());
    if (result == CURLE_WRITE_ERROR) return "the file has the wrong length";
    if (result != CURLE_OK) return curl_easy_strerror(result);
    return offset_ == total_ ? "" : "the file ends early";
  }

 private:
  long status() const {
    long code = 0;
    curl_easy_getinfo(easy_.get(), CURLINFO_RESPONSE_CODE, &code);
    return code;
  }

  static std::size_t receive(const char* bytes, std::size_t /*size*/, std::size_t count, Transfer* self) {
    try {
      return self->append({bytes, count}) ? count : 0;
    } catch (...) {
      self->disk_failure_ = std::current_exception();
      return 0;
    }
  }

  bool append(std::string_view bytes) {
    // A server that ignores the range sends everything again. So does a captive portal, whose page must not
    // spoil what has been downloaded: its length gives it away.
    if (!std::exchange(receiving_, true) && status() != 206) {
      curl_off_t length = -1;
      curl_easy_getinfo(easy_.get(), CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &length);
      wrong_length_ = length >= 0 && length != total_;
      offset_ = 0;
    }
    if (wrong_length_ || offset_ + std::ssize(bytes) > total_) return false;
    file_.write(offset_, bytes);
    offset_ += std::ssize(bytes);
    if (options_.on_progress) options_.on_progress(offset_, total_);
    return true;
  }

  File& file_;
  std::int64_t total_;
  const FetchOptions& options_;
  std::int64_t offset_;
  bool receiving_ = false;
  bool wrong_length_ = false;
  std::exception_ptr disk_failure_;
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy_{curl_easy_init(), curl_easy_cleanup};
  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi_{curl_multi_init(), curl_multi_cleanup};
};

/// Why this mirror failed, or nothing. It is asked again for as long as that gains anything.
std::string download_from(const std::string& url, const CatalogueEntry& entry, File& file,
                          Clock::duration patience, const FetchOptions& options) {
  bool holds_others_bytes = file.size() > 0;
  for (;;) {
    const std::int64_t before = file.size();
    std::string failure =
        before < entry.bytes ? Transfer(url, file, entry.bytes, options).run(Clock::now() + patience) : "";
    if (file.size() < entry.bytes) {
      if (file.size() > before) continue;
      return failure;
    }
    if (sha256_of(file, options.stop) == entry.sha256) return "";
    file.resize(0);
    if (!std::exchange(holds_others_bytes, false)) return "the file has the wrong SHA-256";
  }
}

}  // namespace

void download(const CatalogueEntry& entry, File& file, milliseconds patience, const FetchOptions& options) {
  const std::vector<std::string> urls = mirrors_of(entry);
  std::vector<std::string> failures;
  Clock::duration left = patience;
  for (const std::string& url : urls) {
    const Clock::duration share = &url == &urls.back() ? left : left / 2;
    const auto start = Clock::now();
    const std::string failure = download_from(url, entry, file, share, options);
    if (failure.empty()) return;
    left -= std::min(share, Clock::now() - start);
    std::string line = concat(host_of(url), ": ", failure);
    if (std::ranges::find(failures, line) == failures.end()) failures.push_back(std::move(line));
  }
  throw Error(concat("cannot download ", entry.name, " (", join(failures, "; "), ")"));
}

}  // namespace unbraid
