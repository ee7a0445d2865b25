#include "app/engine/daw/daw_session.h"

#include <algorithm>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/os/file.h"

namespace unbraid {
namespace {

constexpr std::string_view kJobPrefix = "UNBRAID_JOB=";
/// Each format has its note this near the start.
constexpr std::int64_t kJobNoteReach = 4096;

}  // namespace

std::string DawSession::job_note() const {
  return job.empty() ? "Written by Unbraid" : concat("Written by Unbraid, ", kJobPrefix, job, ';');
}

std::string session_file(SessionFormat format, const DawSession& session) {
  switch (format) {
    case SessionFormat::midi:
      return midi_map(session);
    case SessionFormat::reaper:
      return reaper_project(session);
    case SessionFormat::dawproject:
      break;
  }
  return dawproject(session);
}

std::optional<std::string> session_notice(SessionFormat format, const DawSession& session) {
  constexpr double kFastestInDaws = 960;
  if (format != SessionFormat::midi) return std::nullopt;
  const TempoMap map = session.tempo_map(LeadIn::short_bar);
  if (map.beats.empty() || map.beats.front().bpm() <= kFastestInDaws) return std::nullopt;
  return concat("the tempo map reaches the first downbeat with one beat at ",
                fixed(map.beats.front().bpm(), 0), " BPM, which a DAW may slow down; a count-in avoids that");
}

bool is_session_file(const std::filesystem::path& file) {
  return std::ranges::any_of(kSessionExtensions, [&](std::string_view extension) {
    return lower_case(file.extension().string()) == concat('.', extension);
  });
}

std::string job_of_session_file(const std::filesystem::path& file) {
  std::string head;
  try {
    const File opened = File::open_to_read(file);
    head.resize(std::min(opened.size(), kJobNoteReach));
    opened.read(0, std::as_writable_bytes(std::span(head)));
  } catch (const Error&) {
    return "";
  }
  const std::size_t note = head.find(kJobPrefix);
  if (note == std::string::npos) return "";
  const std::size_t start = note + kJobPrefix.size();
  return head.substr(start, head.find(';', start) - start);
}

}  // namespace unbraid
