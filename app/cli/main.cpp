#include <algorithm>
#include <cstdio>
#include <exception>
#include <vector>

#include "app/cli/commands.h"
#include "dsp/os/console.h"

namespace unbraid::cli {
namespace {

int dispatch(Invocation call) {
  const auto* const command =
      std::ranges::find(kCommands, call.words.empty() ? "" : call.words[0], &Command::name);
  if (command == kCommands.end()) return separate_command(call);
  call.words = call.words.subspan(1);
  return command->run(call);
}

int run(std::span<const std::string> words, const std::stop_token& stop) {
  Output output;
  const auto fail = [&output](std::string_view message, int exit_code) {
    output.event(json_event("error").text("message", message));
    output.problem(message);
    return exit_code;
  };
  try {
    const int exit_code = dispatch({words, output, stop});
    return std::ferror(stdout) != 0 ? fail("cannot write to standard output", kExitFailure) : exit_code;
  } catch (const Error& error) {
    return fail(error.what(), error.kind() == Error::Kind::usage ? kExitUsage : kExitFailure);
  } catch (const std::bad_alloc&) {
    return fail("there is not enough memory", kExitFailure);
  } catch (const std::exception& error) {
    return fail(error.what(), kExitFailure);
  }
}

}  // namespace
}  // namespace unbraid::cli

int main(int argc, char** argv) {
  unbraid::use_binary_streams();
  const std::vector<std::string> words = unbraid::program_arguments(argc, argv);
  const int exit_code = unbraid::cli::run(words, unbraid::stop_on_interrupt());
  unbraid::die_if_interrupted();
  return exit_code;
}
