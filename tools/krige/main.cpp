#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

#include "libkrige/core/error.hpp"
#include "libkrige/simd/targets.hpp"
#include "tools/krige/command_line.hpp"
#include "tools/krige/common_flags.hpp"
#include "tools/krige/launch.hpp"
#include "tools/krige/progress_line.hpp"

namespace krige::cli {
namespace {

volatile std::sig_atomic_t interrupted = 0;

// The work stops at its next report of progress, and tidies up. If none comes, the alarm ends it as a kill
// would, which is safe too.
void note_interruption(int /*signal*/) {
  if (interrupted == 0) alarm(2);
  interrupted = 1;
}

bool asks_for_shared_work(const std::vector<Verb>& verbs, const std::vector<std::string>& arguments) {
  const auto is_help = [](const std::string& word) { return word == "--help" || word == "-h"; };
  const auto is_named = [&](const Verb& verb) { return verb.is_shared && verb.name == arguments[0]; };
  return !arguments.empty() && std::ranges::none_of(arguments, is_help) &&
         std::ranges::any_of(verbs, is_named);
}

void run_command(const std::vector<std::string>& arguments) {
  CommonFlags common;
  std::vector<Verb> verbs = all_verbs();
  for (Verb& verb : verbs) common.add_to(verb);
  if (is_follower() && !asks_for_shared_work(verbs, arguments)) return;
  const Verb* verb = parse_command_line(verbs, arguments);
  if (verb == nullptr) return;
  if (const char* name = std::getenv("KRIGE_SIMD")) simd::use_instruction_set(name);
  if (verb->is_shared) common.context.team = &join_team();
  common.apply(arguments);
  const Result result = [&] {
    ProgressLine line;
    common.context.progress = [&](std::string_view stage, double done) {
      if (interrupted != 0) throw Error("interrupted; nothing was changed");
      if (!common.quiet && !is_follower()) line.show(stage, done);
    };
    return verb->action(common.context);
  }();
  alarm(0);
  if (is_follower()) return;
  fmt::print("{}", common.json ? result.full_json().dump(2) + '\n' : result.text);
  if (std::fflush(stdout) != 0) throw Error("the work is saved, but its summary could not be printed");
  for (const std::string& warning : result.warnings) fmt::print(stderr, "warning: {}\n", warning);
}

int report_failure(const std::vector<std::string>& arguments, const std::string& message, int status) {
  if (is_follower()) {
    // Most errors strike every process. Then mpirun ends this one while it waits, and only the first speaks.
    sleep(interrupted == 0 ? 2 : 0);
    if (interrupted == 0) std::fputs(("error in another process: " + message + '\n').c_str(), stderr);
    return status;
  }
  std::fputs(("error: " + message + '\n').c_str(), stderr);
  if (std::ranges::find(arguments, "--json") != arguments.end()) {
    std::puts(Json::object({{"error", message}, {"warnings", Json::array()}}).dump(2).c_str());
  }
  return status;
}

}  // namespace
}  // namespace krige::cli

int main(int count, char** words) {
  using namespace krige::cli;
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, note_interruption);
  std::signal(SIGXFSZ, SIG_IGN);  // A file-size quota then shows as a write error, as a full disk does.
  const std::vector<std::string> arguments(words + 1, words + count);
  try {
    run_command(arguments);
    return 0;
  } catch (const krige::UsageError& error) {
    return report_failure(arguments, error.what(), 2);
  } catch (const std::bad_alloc&) {
    return report_failure(arguments, "out of memory. Use fewer samples or cells, or a larger computer", 1);
  } catch (const std::exception& error) {
    return report_failure(arguments, error.what(), 1);
  }
}
