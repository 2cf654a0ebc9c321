#include "libkrige/io/units.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "libkrige/io/lab_value.hpp"
#include "libkrige/io/text.hpp"

namespace krige {
namespace {

constexpr auto kUnits = std::to_array<Unit>({{"%", "pct wt%", 1e7},
                                             {"ppm", "mg/kg ug/g \u00b5g/g", 1e3},
                                             {"g/t", "gpt", 1e3},
                                             {"ppb", "ug/kg \u00b5g/kg", 1},
                                             {"opt", "oz/ton oz/st", 1e9 * kGramsInATroyOunce / 907184.74},
                                             {"m", "metres meters"},
                                             {"ft", "feet"},
                                             {"\u00b0", "deg \u00ba"},
                                             {"kg", ""},
                                             {"t/m3", "g/cm3 g/cc"},
                                             {"$", "usd aud cad"},
                                             {"\u20ac", "eur"},
                                             {"\u00a3", "gbp"}});

const Unit* find_unit(std::string_view word) {
  const auto* const found = std::ranges::find_if(
      kUnits, [&](const Unit& unit) { return word == unit.name || is_among(word, unit.other_spellings); });
  return found == kUnits.end() ? nullptr : found;
}

}  // namespace

NumberWithUnit split_unit(std::string_view cell) {
  for (const std::string_view money : {"$", "\u20ac", "\u00a3"}) {
    if (cell.starts_with(money)) return {cell.substr(money.size()), find_unit(money)};
  }
  constexpr std::size_t longest_ending = 9;
  const std::size_t digit = cell.find_last_of("0123456789", cell.size() - (cell.ends_with("m3") ? 2 : 1));
  if (digit == std::string_view::npos || cell.size() - digit > longest_ending) return {cell};
  const std::string_view ending = trimmed(cell.substr(digit + 1));
  // 12M is more likely the name of a hole or a sample.
  const Unit* unit = ending == "M" ? nullptr : find_unit(lower(ending));
  return {unit == nullptr ? cell : cell.substr(0, digit + 1), unit};
}

const Unit* unit_in(const std::string& name) {
  if (const Unit* grade = find_unit(grade_unit_in(name))) return grade;
  const std::vector<std::string> words = words_of(name);
  return words.empty() ? nullptr : find_unit(words.back());
}

std::string grade_unit_in(const std::string& name) {
  const std::string text = lower(name);
  const auto has = [&](std::string_view part) { return text.find(part) != std::string::npos; };
  if (has("%") || has("pct") || has("percent")) return "pct";
  if (has("ppb") || has("ug/kg") || has("µg/kg")) return "ppb";
  if (has("ppm") || has("mg/kg") || has("ug/g") || has("µg/g")) return "ppm";
  const std::vector<std::string> words = words_of(text);
  if (has("oz/ton") && !has("oz/tonne")) return "opt";
  if (!words.empty() && words.back() == "opt") return "opt";
  const bool ends_so =
      words.size() > 1 && (words.back() == "gt" || (words.back() == "t" && words[words.size() - 2] == "g"));
  return has("gpt") || ends_so ? "g/t" : "";
}

double converted(double number, const Unit& from, const Unit& to) {
  if (from.parts_per_billion == to.parts_per_billion) return number;
  return plain_number(fmt::format("{:.15g}", number * from.parts_per_billion / to.parts_per_billion));
}

}  // namespace krige
