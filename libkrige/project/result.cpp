#include "libkrige/project/result.hpp"

#include <algorithm>

namespace krige {

void Result::say_each(const std::vector<std::string>& lines) {
  for (const std::string& line : lines) say("{}", line);
}

void Result::warn(const std::vector<std::string>& more) {
  for (const std::string& warning : more) {
    if (std::ranges::find(warnings, warning) == warnings.end()) warnings.push_back(warning);
  }
}

void Result::include(std::string_view key, const Result& step) {
  json.set(key, step.full_json());
  warn(step.warnings);
}

Json Result::full_json() const { return Json(json).set("warnings", warnings); }

}  // namespace krige
