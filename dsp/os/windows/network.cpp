#include "dsp/os/network.h"

#include <algorithm>
#include <sstream>
#include <vector>

#include "dsp/os/user_folders.h"
#include "dsp/os/windows/win32.h"

// After windows.h, which they need.
#include <shlwapi.h>
#include <winhttp.h>

namespace unbraid {
namespace {

/// Frees a string that WinHTTP made, and returns its text.
std::wstring take_text(wchar_t* text) {
  const std::unique_ptr<void, decltype(&GlobalFree)> owner(text, GlobalFree);
  return text != nullptr ? text : L"";
}

std::vector<std::wstring> entries_of(std::wstring list) {
  std::ranges::replace(list, L';', L' ');
  std::wistringstream words(list);
  std::vector<std::wstring> entries;
  for (std::wstring entry; words >> entry;) entries.push_back(entry);
  return entries;
}

bool is_bypassed(const std::wstring& host, const std::wstring& list) {
  return std::ranges::any_of(entries_of(list + L";localhost;127.*;[::1]"), [&](const std::wstring& pattern) {
    return pattern == L"<local>" ? host.find(L'.') == std::wstring::npos
                                 : PathMatchSpecW(host.c_str(), pattern.c_str());
  });
}

/// The list that a proxy script gives. Without its address, the network is asked for one.
std::wstring scripted_proxies(const std::wstring& url, const std::wstring& script) {
  constexpr int kPatienceMilliseconds = 3000;
  const std::unique_ptr<void, decltype(&WinHttpCloseHandle)> session(
      WinHttpOpen(L"unbraid", WINHTTP_ACCESS_TYPE_NO_PROXY, nullptr, nullptr, 0), WinHttpCloseHandle);
  WinHttpSetTimeouts(session.get(), kPatienceMilliseconds, kPatienceMilliseconds, kPatienceMilliseconds,
                     kPatienceMilliseconds);
  WINHTTP_AUTOPROXY_OPTIONS options{};
  if (script.empty()) {
    options.dwFlags = WINHTTP_AUTOPROXY_AUTO_DETECT;
    options.dwAutoDetectFlags = WINHTTP_AUTO_DETECT_TYPE_DHCP | WINHTTP_AUTO_DETECT_TYPE_DNS_A;
  } else {
    options.dwFlags = WINHTTP_AUTOPROXY_CONFIG_URL;
    options.lpszAutoConfigUrl = script.c_str();
  }
  WINHTTP_PROXY_INFO answer{};
  if (!WinHttpGetProxyForUrl(session.get(), url.c_str(), &options, &answer)) return {};
  take_text(answer.lpszProxyBypass);
  return take_text(answer.lpszProxy);
}

}  // namespace

std::optional<std::string> system_proxy(const std::string& url) {
  if (environment("https_proxy") || environment("http_proxy") || environment("all_proxy"))
    return std::nullopt;
  const std::wstring address = win32::to_utf16(url);
  URL_COMPONENTS parts{.dwStructSize = sizeof parts, .dwHostNameLength = 1};
  WINHTTP_CURRENT_USER_IE_PROXY_CONFIG settings{};
  if (!WinHttpCrackUrl(address.c_str(), 0, 0, &parts) || !WinHttpGetIEProxyConfigForCurrentUser(&settings)) {
    return std::nullopt;
  }
  std::wstring proxies = take_text(settings.lpszProxy);
  const std::wstring script = take_text(settings.lpszAutoConfigUrl);
  if (is_bypassed({parts.lpszHostName, parts.dwHostNameLength}, take_text(settings.lpszProxyBypass))) {
    return std::nullopt;
  }
  if (proxies.empty() && (settings.fAutoDetect || !script.empty()))
    proxies = scripted_proxies(address, script);

  // An entry is "host:port", or "scheme=host:port".
  const std::wstring scheme = parts.nScheme == INTERNET_SCHEME_HTTPS ? L"https=" : L"http=";
  for (const std::wstring& entry : entries_of(proxies)) {
    if (entry.starts_with(scheme)) return win32::to_utf8(entry.substr(scheme.size()));
    if (entry.find(L'=') == std::wstring::npos) return win32::to_utf8(entry);
  }
  return std::nullopt;
}

/// Schannel has the system's own store.
std::optional<std::filesystem::path> certificate_file() {
  return std::nullopt;
}

}  // namespace unbraid
