#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "libkrige/project/job.hpp"

/// How a verb declares itself. Only command_line.cpp sees CLI11, which is slow to compile.
namespace krige::cli {

/// Reads a flag's text into a variable, or throws a UsageError that names the flag.
void read_flag(const std::string& flag, const std::string& text, std::string& value);
void read_flag(const std::string& flag, const std::string& text, std::filesystem::path& value);
void read_flag(const std::string& flag, const std::string& text, double& value);
void read_flag(const std::string& flag, const std::string& text, int& value);
void read_flag(const std::string& flag, const std::string& text, std::size_t& value);
std::vector<std::string> split_list(const std::string& text);

template <typename T>
void read_flag(const std::string& flag, const std::string& text, std::vector<T>& values) {
  for (const std::string& item : split_list(text)) read_flag(flag, item, values.emplace_back());
}

template <typename T>
void read_flag(const std::string& flag, const std::string& text, std::optional<T>& value) {
  read_flag(flag, text, value.emplace());
}

struct Flag {
  std::string name;        ///< "--value", or "FILE" for an argument by position.
  std::string value_name;  ///< "COL"; empty for a switch.
  std::string help;
  std::string group;
  std::function<void(const std::string&)> read;
  bool is_required = false;
  bool may_repeat = false;

  void required() { is_required = true; }
  /// Adds a step after the flag's text has been read, such as parsing it.
  void then(std::function<void()> next) {
    read = [first = read, second = std::move(next)](const std::string& text) {
      first(text);
      second();
    };
  }
};

class Verb {
 public:
  /// `example` is a whole command, shown in --help.
  Verb(std::string verb_name, std::string verb_summary, std::string verb_example);

  /// Options that live as long as the verb does, for flags to write to and the action to read.
  template <typename Options>
  Options& make() {
    return *static_cast<Options*>(kept_.emplace_back(std::make_shared<Options>()).get());
  }

  /// Adds the PROJECT argument. The verb's work is one Job on that project.
  void on_project(Access access, std::function<Result(Job&)> work);

  void argument(const std::string& argument_name, std::filesystem::path& value, const std::string& help);

  /// `usage` is the flag and what it takes: "--resolution R". A vector takes a list with commas. A flag
  /// that is declared twice, by two groups, fills both variables.
  template <typename T>
  Flag& option(const std::string& usage, T& value, const std::string& help) {
    return add(usage, help,
               [&value, flag = name_in(usage)](const std::string& text) { read_flag(flag, text, value); });
  }

  /// One of the words in `usage`: "--method exact|vecchia".
  Flag& choice(const std::string& usage, std::string& value, const std::string& help);
  /// Given any number of times, and never split at commas: "--co K=V".
  Flag& repeated(const std::string& usage, std::vector<std::string>& values, const std::string& help);
  Flag& toggle(const std::string& flag, bool& value, const std::string& help);

  /// The heading in --help for the flags that follow.
  void group(const std::string& heading) { group_ = heading; }

  std::string name, summary, example;
  std::vector<Flag> flags;
  /// Whether it shares its work under mpirun. Otherwise it runs once, on the first process.
  bool is_shared = false;
  /// Set by `on_project`, or directly by a verb that finds its project in another way.
  std::function<Result(const Context&)> action;

 private:
  static std::string name_in(const std::string& usage) { return usage.substr(0, usage.find(' ')); }
  Flag& add(const std::string& usage, const std::string& help, std::function<void(const std::string&)> read);

  std::string group_ = "Options";
  std::vector<std::shared_ptr<void>> kept_;
};

/// Every verb, in the order of --help.
std::vector<Verb> all_verbs();

}  // namespace krige::cli
