#include "libkrige/io/columns/value_rules.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <set>
#include <utility>

#include "libkrige/core/error.hpp"
#include "libkrige/core/samples.hpp"
#include "libkrige/core/statistics.hpp"
#include "libkrige/io/columns/column_names.hpp"
#include "libkrige/io/columns/directions.hpp"
#include "libkrige/io/columns/nodata.hpp"
#include "libkrige/io/text.hpp"

namespace krige {
namespace {

constexpr double kHugeCode = 1e30;
constexpr std::size_t kFewLimits = 6;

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

// Such as SG or "Dry bulk density (g/cm3)", but not tree_density.
bool is_rock_density(const std::string& name) {
  std::string rest;
  for (const std::string& word : camel_words(name)) {
    if (!is_among(word, "dry wet bulk rock insitu core calc meas avg g t kg cc cm3 m3 gcc gcm3 tm3 kgm3"))
      rest += word;
  }
  return is_among(rest, "density dens sg bd dbd bulkdensity drybulkdensity specificgravity densidad");
}

void check_word(std::string_view flag, const std::string& word, std::string_view allowed) {
  if (!word.empty() && !is_among(word, allowed)) throw UsageError("{} takes one of: {}", flag, allowed);
}

}  // namespace

void ValueRules::check() const {
  check_word("--below-detection", below_detection, "bound half limit omit");
  check_word("--negatives", negatives, "detection keep");
  check_word("--duplicates", duplicates, "once keep");
  if (angles != "round") check_word("--angles", angles, "signed positive axial plain");
}

DensityRange::DensityRange(std::vector<double> values) {
  std::erase_if(values, [](double value) { return !(value > 0); });
  std::ranges::sort(values);
  if (!values.empty()) median = quantile_of_sorted(values, 0.5);
}

RawColumn::RawColumn(std::string name, ValueRules rules, const std::string& unit)
    : name_(std::move(name)),
      rules_(std::move(rules)),
      unit_(unit_in(name_ + ' ' + unit)),
      is_grade_(is_grade_name(name_ + (unit.empty() ? "" : ' ' + unit)) || is_grade_name(name_)) {
  rules_.check();
}

void RawColumn::add(std::string_view text) {
  using Kind = LabValue::Kind;
  const LabValue value = parse_lab_value(text);
  const bool is_number =
      value.kind == Kind::number || (value.kind == Kind::estimated && !find_name(rules_.nodata, text));
  values.push_back(is_number ? value.number() : kNoNumber);
  if (is_number) return;
  if (find_name(rules_.nodata, text)) {
    add_gap(&RuleCounts::nodata);
  } else if (value.kind == Kind::below) {
    below_.push_back({values.size() - 1, value.number()});
  } else if (value.kind == Kind::above) {
    above_.push_back({values.size() - 1, value.number()});
  } else if (value.kind == Kind::text) {
    add_gap(&RuleCounts::unreadable);
    const std::string example = fmt::format("'{:.30}'", text);
    if (unreadable.size() < 5 && !find_name(unreadable, example)) unreadable.push_back(example);
  } else {
    add_gap(&RuleCounts::missing);
  }
}

void RawColumn::add_gap(std::size_t RuleCounts::*count) {
  ++(counts.*count);
  gaps_.push_back({values.size() - 1, count});
}

bool RawColumn::has_bound(std::size_t row) const {
  return !lower.empty() && (std::isfinite(lower[row]) || std::isfinite(upper[row]));
}

void RawColumn::set_bounds(std::vector<double> lows, std::vector<double> highs, std::vector<std::int64_t> ids,
                           bool of_limits) {
  lower = std::move(lows);
  upper = std::move(highs);
  lower.resize(values.size(), kNoNumber);
  upper.resize(values.size(), kNoNumber);
  ids_ = std::move(ids);
  are_bounds_limits_ = of_limits;
  for (const Gap& gap : gaps_) {
    // A composite whose grade was erased is gone, bounds and all.
    if (of_limits) lower[gap.row] = upper[gap.row] = kNoNumber;
    if (has_bound(gap.row)) --(counts.*gap.count);
  }
}

void RawColumn::read_as_bounds() {
  apply_nodata();
  for (const auto [row, limit] : below_) values[row] = limit;
  for (const auto [row, limit] : above_) values[row] = limit;
  if (counts.unreadable == 0) return;
  warnings = {fmt::format("{}: {} no bound, for text that is not a value, such as {}.", name_,
                          counted(counts.unreadable, "row") + (counts.unreadable == 1 ? " has" : " have"),
                          listed(unreadable))};
}

void RawColumn::apply_nodata() {
  std::set<double> used;
  const auto remove = [&](const std::vector<double>& codes) {
    for (std::size_t row = 0; row < values.size(); ++row) {
      double& value = values[row];
      if (!(std::abs(value) >= kHugeCode) && std::ranges::find(codes, value) == codes.end()) continue;
      used.insert(std::exchange(value, kNoNumber));
      counts.nodata += has_bound(row) ? 0 : 1;
    }
  };
  std::vector<double> given;
  for (const std::string& code : rules_.nodata) given.push_back(parse_lab_value(code).number());
  remove(given);
  if (!find_name(rules_.nodata, "none")) remove(codes_standing_apart(values, is_grade_, rules_.are_first));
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
                    name_, counted(counts.unreadable, "row"), listed(unreadable)));
  }
}

// More of an element than there is of the rock, or a pH, a direction or a density that nothing has.
void RawColumn::leave_out_impossible() {
  if (rules_.are_first || find_name(rules_.nodata, "none")) return;
  std::function<bool(double)> is_impossible;
  const std::vector<std::string> words = words_of(name_);
  if (unit_ != nullptr && unit_->is_grade() && !words.empty() && is_grade_name(words[0]) &&
      find_unit(words[0]) == nullptr) {
    // Analyses of a pure mineral pass 100% by a little.
    is_impossible = [most = 1.05e9 / unit_->parts_per_billion](double value) { return value > most; };
  } else if (!words.empty() && words[0] == "ph") {
    is_impossible = [](double value) { return value > 14; };
  } else if (is_direction_name(name_)) {
    is_impossible = [](double value) { return value > 360 && is_nodata_code(value); };
  } else if (is_rock_density(name_)) {
    const DensityRange range(values);
    const auto usual =
        std::ranges::count_if(values, [&](double value) { return std::abs(value / range.median - 1) < 0.4; });
    // Densities of trees or fractures scatter far more than those of rock.
    if (range.median < 1 || 5 * usual < 4 * std::ranges::count_if(
                                                values, [](double value) { return value > 0; }))
      return;
    is_impossible = [range](double value) { return range.excludes(value); };
  } else {
    return;
  }
  const auto count = static_cast<std::size_t>(std::ranges::count_if(values, is_impossible));
  // If most are, it is the unit that is wrong.
  if (count == 0 || 2 * count >= static_cast<std::size_t>(
                                     std::ranges::count_if(values, [](double value) { return value > 0; })))
    return;
  std::set<double> found;
  for (double& value : values) {
    if (is_impossible(value)) found.insert(std::exchange(value, kNoNumber));
  }
  counts.nodata += count;
  warnings.push_back(fmt::format(
      "{}: {} left out for a value that it cannot have ({}). Correct them, or keep them with --nodata none.",
      name_, counted(count, "row"), numbers_listed(found)));
}

void RawColumn::apply_angles() {
  angles = rules_.angles.empty() ? way_to_write_directions(name_, values) : rules_.angles;
  if (!is_among(angles, "signed positive axial")) return;
  std::size_t changed = 0;
  for (double& value : values) {
    const double written = direction_written(value, angles);
    changed += std::abs(written - value) > 0 ? 1 : 0;
    value = written;
  }
  if (changed == 0) return;
  notes.push_back(fmt::format("{}: these are directions, so they and their estimates run from {} (--angles).",
                              name_,
                              angles == "signed"  ? "-180 to 180, with 350 as -10"
                              : angles == "axial" ? "-90 to 90, with 170 as -10"
                                                  : "0 to 360, with -170 as 190"));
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
  const bool are_limits = rules_.negatives.empty() ? is_grade_ && distinct.size() <= kFewLimits && plausible
                                                   : rules_.negatives == "detection";
  if (!are_limits) {
    counts.negatives_kept = count;
    if (rules_.negatives.empty() && distinct.size() > kFewLimits && !is_grade_) return;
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

void RawColumn::apply_above_limit() {
  if (above_.empty()) return;
  // A bare "over range" is at least the highest value that the column does give.
  double highest = kNoNumber;
  for (const Limit& limit : above_) highest = std::fmax(highest, limit.value);
  for (const double value : values) highest = std::fmax(highest, value);
  if (std::isnan(highest)) {
    counts.missing += std::exchange(above_, {}).size();
    return;
  }
  const bool are_bounds = rules_.below_detection == "bound";
  for (const auto [row, stated] : above_) {
    (are_bounds ? lower : values)[row] = std::isnan(stated) ? highest : stated;
    if (!are_bounds && has_bound(row)) lower[row] = upper[row] = kNoNumber;
    is_censored[row] = true;
  }
  counts.above_limit = above_.size();
  notes.push_back(fmt::format("{}: {} above the upper limit taken as {}.", name_,
                              counted(above_.size(), "row"),
                              are_bounds ? "bounds: at least that limit (--below-detection)" : "that limit"));
}

void RawColumn::apply_below_detection() {
  counts.below_detection = below_.size();
  if (below_.empty()) return;
  double least_limit = kNoNumber;
  for (const Limit& limit : below_) least_limit = std::fmin(least_limit, limit.value);
  double least_positive = kNoNumber;
  for (const double value : values) least_positive = std::fmin(least_positive, value > 0 ? value : kNoNumber);
  if (std::isnan(least_limit)) least_limit = least_positive;

  const std::string& rule = rules_.below_detection;
  for (const auto [row, stated] : below_) {
    // BDL takes its row's own limit, if a column has that.
    const double limit = !std::isnan(stated)                ? stated
                         : has_bound(row) && upper[row] > 0 ? upper[row]
                                                            : least_limit;
    if (rule != "bound" && has_bound(row)) lower[row] = upper[row] = kNoNumber;
    if (rule == "omit" || std::isnan(limit)) {
      ++counts.below_omitted;
      continue;
    }
    (rule == "bound" ? upper : values)[row] = rule == "bound" || rule == "limit" ? limit : limit / 2;
    is_censored[row] = true;
  }
  if (counts.below_omitted < below_.size()) {
    notes.push_back(fmt::format("{}: {} below detection taken as {} (--below-detection).", name_,
                                counted(below_.size() - counts.below_omitted, "row"),
                                rule == "bound"   ? "bounds: anywhere below the limit"
                                : rule == "limit" ? "the limit"
                                                  : "half the limit"));
  }
  if (counts.below_omitted > 0) {
    notes.push_back(fmt::format("{}: {} below detection left out{}.", name_,
                                counted(counts.below_omitted, "row"),
                                rule == "omit" ? " (--below-detection)" : ", for want of any limit"));
  }
}

// Composites that are wholly undetected become <L again. The others' values have half of each limit in them.
void RawColumn::apply_rule_to_bounds() {
  const std::string& rule = rules_.below_detection;
  std::size_t partly = 0;
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (!has_bound(row)) continue;
    const bool is_edited = values[row] < lower[row] || values[row] > upper[row];
    if (!is_edited && !std::isfinite(lower[row])) {
      below_.push_back({row, upper[row]});
      values[row] = kNoNumber;
    } else if (!is_edited) {
      ++partly;
      if (rule == "bound") values[row] = kNoNumber;
      if (rule == "limit" && std::isfinite(upper[row])) values[row] = upper[row];
    }
    if (is_edited || rule != "bound") lower[row] = upper[row] = kNoNumber;
  }
  if (partly == 0) return;
  notes.push_back(fmt::format("{}: {} with some core beyond a limit taken {} (--below-detection).", name_,
                              counted(partly, "composite"),
                              rule == "bound"   ? "as bounds"
                              : rule == "limit" ? "with that core at the limit"
                                                : "with undetected core at half the limit"));
}

void RawColumn::apply_bounds() {
  const auto from_cells = static_cast<std::size_t>(std::count(is_censored.begin(), is_censored.end(), true));
  Samples samples{.sites = {},
                  .values = std::move(values),
                  .ids = ids_,
                  .lower = std::move(lower),
                  .upper = std::move(upper)};
  samples.settle_bounds();
  values = std::move(samples.values);
  lower = std::move(samples.lower);
  upper = std::move(samples.upper);
  std::size_t from_columns = 0;
  for (std::size_t row = 0; row < lower.size(); ++row) {
    if (!has_bound(row)) continue;
    ++counts.bounded;
    from_columns += is_censored[row] ? 0 : 1;
    is_censored[row] = true;
  }
  if (ids_.empty() || are_bounds_limits_) return;
  if (from_columns > 0) {
    notes.push_back(
        fmt::format("{}: {} taken as bounds from other columns (--lower, --upper). Other values are exact.",
                    name_, counted(from_columns, "row")));
  } else if (from_cells == 0) {
    warnings.push_back(
        fmt::format("{}: --lower and --upper bound no row, so every value is taken as exact.", name_));
  }
}

void RawColumn::apply_rules() {
  is_censored.assign(values.size(), false);
  apply_nodata();
  leave_out_impossible();
  apply_negatives();
  apply_angles();
  const std::string& rule = rules_.below_detection;
  if (rule == "bound" && !(below_.empty() && above_.empty())) {
    lower.resize(values.size(), kNoNumber);
    upper.resize(values.size(), kNoNumber);
  }
  if (are_bounds_limits_) {
    apply_rule_to_bounds();
  } else if (rule != "bound" && !lower.empty()) {
    // A bound that has its own column holds under any rule.
    std::erase_if(below_, [&](const Limit& limit) { return std::isfinite(upper[limit.row]); });
    std::erase_if(above_, [&](const Limit& limit) { return std::isfinite(lower[limit.row]); });
  }
  apply_above_limit();
  apply_below_detection();
  apply_bounds();
  const std::size_t reported = values.size() - counts.missing - counts.nodata - counts.unreadable;
  if (!rule.empty() && rule != "bound" && 5 * counts.below_detection > reported) {
    warnings.push_back(fmt::format(
        "{}: {} of {} are below detection, and {} distorts the low end of the map. To take them as bounds, "
        "give --below-detection bound.",
        name_, counts.below_detection, counted(reported, "value"),
        rule == "omit" ? "leaving them out" : "one number in place of each"));
  }
}

}  // namespace krige
