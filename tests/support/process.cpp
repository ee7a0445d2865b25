#include "tests/support/process.h"

#include <sstream>
#include <utility>

#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid::test {
namespace {

std::vector<std::string> pieces_of(const std::string& text, char separator) {
  std::vector<std::string> pieces;
  std::istringstream stream(text);
  for (std::string piece; std::getline(stream, piece, separator);) pieces.push_back(piece);
  return pieces;
}

}  // namespace

std::string output_of(const std::vector<std::string>& words) {
  Outcome outcome = Process(words).wait();
  if (outcome.exit_code != 0) throw Error(concat(join(words, " "), " failed: ", outcome.err));
  return std::move(outcome.out);
}

std::vector<std::string> words_of(const std::string& text) {
  return pieces_of(text, ' ');
}

std::vector<std::string> lines_of(const std::string& text) {
  return pieces_of(text, '\n');
}

}  // namespace unbraid::test
