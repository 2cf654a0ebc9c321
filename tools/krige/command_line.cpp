#include "tools/krige/command_line.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "libkrige/core/error.hpp"
#include "libkrige/io/text.hpp"

namespace krige::cli {
namespace {

void declare_flag(CLI::App& command, const Flag& flag) {
  const bool by_position = !flag.name.starts_with('-');
  CLI::Option* option = nullptr;
  if (flag.value_name.empty() && !by_position) {
    option = command.add_flag_callback(
        flag.name, [&flag] { flag.read({}); }, flag.help);
  } else {
    const auto read_all = [&flag](const CLI::results_t& texts) {
      for (const std::string& text : texts) flag.read(text);
      return true;
    };
    option = command.add_option(flag.name, CLI::callback_t(read_all), flag.help)->type_name(flag.value_name);
    if (flag.may_repeat) option->take_all();
  }
  option->required(flag.is_required);
  if (!by_position) option->group(flag.group);
}

}  // namespace

Verb* parse_command_line(std::span<Verb> verbs, const std::vector<std::string>& arguments) {
  CLI::App app("Kriging from samples to maps and drill plans.", "krige");
  app.set_version_flag("--version", "krige " KRIGE_VERSION);
  app.footer("Run 'krige VERB --help' for a verb's flags and an example.");
  app.require_subcommand(0, 1);
  app.get_formatter()->label("SUBCOMMAND", "VERB");
  app.get_formatter()->column_width(28);
  std::vector<std::string> names;
  for (const Verb& verb : verbs) {
    names.push_back(verb.name);
    CLI::App& command = *app.add_subcommand(verb.name, verb.summary)->group("Verbs");
    command.footer("Example:\n  " + verb.example);
    for (const Flag& flag : verb.flags) declare_flag(command, flag);
  }
  if (arguments.empty() || !is_among(arguments.front(), "-h --help --version")) {
    if (arguments.empty() || std::find(names.begin(), names.end(), arguments.front()) == names.end()) {
      throw UsageError("{}a verb comes first: {}. See 'krige --help'",
                       arguments.empty() ? "" : "'" + arguments.front() + "' is not a verb, and ",
                       listed(names));
    }
  }
  try {
    app.parse(std::vector(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::Success& request) {
    app.exit(request);
    return nullptr;
  } catch (const CLI::ParseError& error) {
    throw UsageError("{}. See 'krige {} --help'", error.what(), arguments.front());
  }
  return &verbs[find_name(names, arguments.front()).value()];
}

}  // namespace krige::cli
