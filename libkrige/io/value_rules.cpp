#include "libkrige/io/value_rules.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <utility>

#include "libkrige/core/error.hpp"
#include "libkrige/core/statistics.hpp"
#include "libkrige/io/text.hpp"

namespace krige {
namespace {

constexpr std::array<double, 10> kNines{-9,      -99,   -99.99,   -999,   -999.25,
                                        -999.99, -9999, -9999.99, -99999, -999999};
constexpr double kHugeCode = 1e30;
constexpr std::size_t kFewLimits = 6;

// A code stands apart if it is over twice as far below zero as any other value, or far above them all.
std::vector<double> nines_standing_apart(const std::vector<double>& values) {
  std::set<double, std::greater<>> present;
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const double value : values) {
    if (value <= kNines.front() && std::ranges::find(kNines, value) != kNines.end()) {
      present.insert(value);
    } else if (!std::isnan(value)) {
      low = std::min(low, value);
      high = std::max(high, value);
    }
  }
  std::vector<double> codes;
  for (const double code : present) {
    if (code < 2 * low || (code > high && code - high > high - low && code > high / 2)) {
      codes.push_back(code);
    } else {
      low = std::min(low, code);
    }
  }
  return codes;
}

std::string numbers_listed(const std::set<double>& numbers) {
  std::vector<std::string> texts;
  for (const double number : numbers) texts.push_back(number_text(number));
  return listed(texts, kFewLimits);
}

// 0.01, 0.005 or 2.5, and not 0.37.
bool is_round_limit(double limit) {
  const double leading = limit / power_of_ten_below(limit);
  return std::abs(2 * leading - std::round(2 * leading)) < 1e-5;
}

void check_word(std::string_view flag, const std::string& word, std::string_view allowed) {
  if (!word.empty() && !is_among(word, allowed)) throw UsageError("{} takes one of: {}", flag, allowed);
}

}  // namespace

void ValueRules::check() const {
  check_word("--below-detection", below_detection, "half limit omit");
  check_word("--negatives", negatives, "detection keep");
  check_word("--duplicates", duplicates, "once keep");
}

RawColumn::RawColumn(std::string name, ValueRules rules) : name_(std::move(name)), rules_(std::move(rules)) {
  rules_.check();
}

void RawColumn::add(std::string_view text) {
  using Kind = LabValue::Kind;
  const LabValue value = parse_lab_value(text);
  values.push_back(value.kind == Kind::number ? value.number() : kNoNumber);
  if (value.kind == Kind::number) return;
  if (find_name(rules_.nodata, text)) {
    ++counts.nodata;
  } else if (value.kind == Kind::below) {
    below_.push_back({values.size() - 1, value.number()});
  } else if (value.kind == Kind::above) {
    above_.push_back({values.size() - 1, value.number()});
  } else if (value.kind == Kind::text) {
    ++counts.unreadable;
    const std::string example = fmt::format("'{:.30}'", text);
    if (unreadable_.size() < 5 && !find_name(unreadable_, example)) unreadable_.push_back(example);
  } else {
    ++counts.missing;
  }
}

void RawColumn::apply_nodata() {
  std::set<double> used;
  const auto remove = [&](const std::vector<double>& codes) {
    for (double& value : values) {
      if (!(std::abs(value) >= kHugeCode) && std::ranges::find(codes, value) == codes.end()) continue;
      used.insert(value);
      value = kNoNumber;
      ++counts.nodata;
    }
  };
  std::vector<double> given;
  for (const std::string& code : rules_.nodata) given.push_back(parse_lab_value(code).number());
  remove(given);
  if (!find_name(rules_.nodata, "none")) remove(nines_standing_apart(values));
  if (counts.missing > 0)
    notes.push_back(fmt::format("{}: {} with no value left out.", name_, counted(counts.missing, "row")));
  if (counts.nodata > 0) {
    notes.push_back(fmt::format("{}: {} with a no-data code ({}) left out (--nodata).", name_,
                                counted(counts.nodata, "row"),
                                used.empty() ? listed(rules_.nodata) : numbers_listed(used)));
  }
  if (counts.unreadable > 0) {
    warnings.push_back(
        fmt::format("{}: {} left out for text that is not a value, such as {}. Correct them, or "
                    "name them in --nodata.",
                    name_, counted(counts.unreadable, "row"), listed(unreadable_)));
  }
}

void RawColumn::apply_negatives() {
  std::set<double> distinct;
  std::size_t count = 0;
  for (const double value : values) {
    if (!(value < 0)) continue;
    ++count;
    if (distinct.size() <= kFewLimits) distinct.insert(value);
  }
  if (count == 0) return;
  // T, V and U name many things besides elements, so there the values must also look like limits.
  const bool plausible =
      name_.size() > 1 || std::ranges::all_of(distinct, [](double v) { return is_round_limit(-v); });
  const bool are_limits = rules_.negatives.empty()
                              ? is_grade_name(name_) && distinct.size() <= kFewLimits && plausible
                              : rules_.negatives == "detection";
  if (!are_limits) {
    counts.negatives_kept = count;
    if (rules_.negatives.empty() && distinct.size() > kFewLimits && !is_grade_name(name_)) return;
    notes.push_back(
        fmt::format("{}: {} kept as real (--negatives).", name_, counted(count, "negative value")));
    return;
  }
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (values[row] < 0) below_.push_back({row, -std::exchange(values[row], kNoNumber)});
  }
  counts.negative_limits = count;
  notes.push_back(fmt::format("{}: {} ({}) read as below detection (--negatives).", name_,
                              counted(count, "negative value"), numbers_listed(distinct)));
}

void RawColumn::apply_below_detection() {
  counts.below_detection = below_.size();
  if (below_.empty()) return;
  std::vector<double> detected;
  double least_positive = kNoNumber;
  for (const double value : values) {
    if (!std::isnan(value)) detected.push_back(value);
    if (value > 0) least_positive = std::fmin(least_positive, value);
  }
  double median = HUGE_VAL;
  if (!detected.empty()) {
    const auto upper = detected.begin() + std::ssize(detected) / 2;
    std::ranges::nth_element(detected, upper);
    median = detected.size() % 2 == 1 ? *upper : (*upper + *std::max_element(detected.begin(), upper)) / 2;
  }
  double least_limit = kNoNumber;
  for (const Limit& limit : below_) least_limit = std::fmin(least_limit, limit.value);
  if (std::isnan(least_limit)) least_limit = least_positive;

  const std::string& rule = rules_.below_detection;
  for (const auto [row, stated] : below_) {
    const double limit = std::isnan(stated) ? least_limit : stated;
    if (rule == "omit" || std::isnan(limit) || (rule.empty() && limit / 2 > median)) {
      ++counts.below_omitted;
    } else {
      values[row] = rule == "limit" ? limit : limit / 2;
      is_censored[row] = true;
    }
  }
  if (counts.below_omitted < below_.size()) {
    notes.push_back(fmt::format("{}: {} below detection taken as {}the limit (--below-detection).", name_,
                                counted(below_.size() - counts.below_omitted, "row"),
                                rule == "limit" ? "" : "half "));
  }
  if (counts.below_omitted > 0) {
    notes.push_back(fmt::format(
        "{}: {} below detection left out{} (--below-detection).", name_, counted(counts.below_omitted, "row"),
        rule.empty() && !detected.empty() ? ", as half their limit is above the median detected value" : ""));
  }
}

void RawColumn::apply_rules() {
  is_censored.assign(values.size(), false);
  apply_nodata();
  apply_negatives();
  for (const auto [row, limit] : above_) {
    values[row] = limit;
    is_censored[row] = true;
  }
  counts.above_limit = above_.size();
  if (!above_.empty()) {
    notes.push_back(fmt::format("{}: {} above the upper limit taken as that limit.", name_,
                                counted(above_.size(), "row")));
  }
  apply_below_detection();
  const std::size_t reported = values.size() - counts.missing - counts.nodata - counts.unreadable;
  if (5 * counts.below_detection > reported) {
    warnings.push_back(fmt::format("{}: {} of {} are below detection, so the low end of the map says little.",
                                   name_, counts.below_detection, counted(reported, "value")));
  }
}

}  // namespace krige
