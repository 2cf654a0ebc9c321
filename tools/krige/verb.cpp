#include "tools/krige/verb.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "libkrige/core/error.hpp"
#include "libkrige/io/text.hpp"

namespace krige::cli {
namespace {

template <typename Number>
void read_number_flag(const std::string& flag, const std::string& given, Number& value,
                      std::string_view wanted) {
  std::string_view text = trimmed(given);
  if (text.starts_with('+')) text.remove_prefix(1);
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) {
    throw UsageError("{} takes {}, not '{}'", flag, wanted, given);
  }
}

}  // namespace

void read_flag(const std::string& flag, const std::string& text, std::string& value) {
  // An unset shell variable must not pass for the default.
  if (text.empty()) throw UsageError("{} is empty. Give it a value, or leave it out", flag);
  value = text;
}

void read_flag(const std::string& flag, const std::string& text, std::filesystem::path& value) {
  std::string name;
  read_flag(flag, text, name);
  value = name;
}

void read_flag(const std::string& flag, const std::string& text, double& value) {
  read_number_flag(flag, text, value, "a number, with a decimal point");
}

void read_flag(const std::string& flag, const std::string& text, int& value) {
  read_number_flag(flag, text, value, "a whole number");
}

void read_flag(const std::string& flag, const std::string& text, std::size_t& value) {
  read_number_flag(flag, text, value, "a whole number that is not negative");
}

std::vector<std::string> split_list(const std::string& text) {
  std::vector<std::string> items;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    items.emplace_back(trimmed(std::string_view(text).substr(start, end - start)));
    start = end + 1;
  }
  return items;
}

Verb::Verb(std::string verb_name, std::string verb_summary, std::string verb_example)
    : name(std::move(verb_name)), summary(std::move(verb_summary)), example(std::move(verb_example)) {}

Flag& Verb::add(const std::string& usage, const std::string& help,
                std::function<void(const std::string&)> read) {
  const std::string flag = name_in(usage);
  const auto earlier = std::ranges::find(flags, flag, &Flag::name);
  if (earlier == flags.end()) {
    flags.push_back(
        {flag, usage.substr(std::min(usage.size(), flag.size() + 1)), help, group_, std::move(read)});
    return flags.back();
  }
  // Two groups of one verb, such as map's and recommend's in run, share a flag of the same name.
  earlier->read = [first = earlier->read, second = std::move(read)](const std::string& text) {
    first(text);
    second(text);
  };
  return *earlier;
}

void Verb::on_project(Access access, std::function<Result(Job&)> work) {
  auto& project = make<std::filesystem::path>();
  argument("PROJECT", project, "The project, a .gpkg file");
  std::rotate(flags.begin(), flags.end() - 1, flags.end());
  action = [&project, access, work = std::move(work)](const Context& context) {
    return Job::run(project, access, context, work);
  };
}

void Verb::argument(const std::string& argument_name, std::filesystem::path& value, const std::string& help) {
  option(argument_name, value, help).required();
}

Flag& Verb::choice(const std::string& usage, std::string& value, const std::string& help) {
  std::string words = usage.substr(usage.find(' ') + 1);
  std::ranges::replace(words, '|', ' ');
  return add(usage, help, [&value, words, flag = name_in(usage)](const std::string& text) {
    value = lower(text);
    if (!is_among(value, words))
      throw UsageError("{} cannot be '{}'. It takes one of: {}", flag, text, words);
  });
}

Flag& Verb::repeated(const std::string& usage, std::vector<std::string>& values, const std::string& help) {
  Flag& flag = add(usage, help, [&values](const std::string& text) { values.push_back(text); });
  flag.may_repeat = true;
  return flag;
}

Flag& Verb::toggle(const std::string& flag, bool& value, const std::string& help) {
  return add(flag, help, [&value](const std::string& /*text*/) { value = true; });
}

}  // namespace krige::cli
