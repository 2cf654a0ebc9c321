#include "libkrige/io/columns/value_formula.hpp"

#include <algorithm>

#include "libkrige/core/error.hpp"
#include "libkrige/core/samples.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/survey/formula.hpp"

namespace krige {
namespace {

bool has_negative(const std::vector<double>& values) {
  return std::ranges::any_of(values, [](double value) { return value < 0; });
}

// In a column with no negative value, what is below a limit is still not below zero.
std::vector<ValueRange> ranges_of(const RawColumn& column) {
  const double floor = has_negative(column.values) ? -HUGE_VAL : 0;
  const Samples samples{.sites = {}, .values = column.values, .lower = column.lower, .upper = column.upper};
  std::vector<ValueRange> ranges;
  for (std::size_t row = 0; row < samples.size(); ++row) {
    const auto [least, most] = samples.bounds_of(row);
    ranges.push_back({std::isinf(least) ? floor : least, most});
  }
  return ranges;
}

void take_in_operand(const RawColumn& operand, RawColumn& derived) {
  std::ranges::copy(operand.notes, std::back_inserter(derived.notes));
  std::ranges::copy(operand.warnings, std::back_inserter(derived.warnings));
  for (const auto count : {&RuleCounts::below_detection, &RuleCounts::negative_limits,
                           &RuleCounts::above_limit, &RuleCounts::negatives_kept})
    derived.counts.*count += operand.counts.*count;
  derived.is_censored.resize(operand.values.size());
  for (std::size_t row = 0; row < operand.values.size(); ++row)
    derived.is_censored[row] = derived.is_censored[row] || operand.is_censored[row];
}

// Gives the number of rows whose bounds say nothing.
std::size_t take_ranges(const std::vector<ValueRange>& ranges, RawColumn& derived) {
  const bool is_signed = std::ranges::any_of(ranges, [](ValueRange range) { return range.low < 0; });
  Samples samples;
  std::size_t open = 0;
  for (const ValueRange& range : ranges) {
    const bool is_exact = range.low == range.high && std::isfinite(range.low);
    const double low = range.low == 0 && !is_signed ? -HUGE_VAL : range.low;
    const bool is_open = !is_exact && std::isinf(low) && std::isinf(range.high);
    const bool is_bounded = range.low < range.high && !is_open;
    open += is_open ? 1 : 0;
    derived.counts.bounded += is_bounded ? 1 : 0;
    samples.values.push_back(is_exact ? range.low + 0.0 : kNoNumber);
    samples.lower.push_back(is_bounded ? low : kNoNumber);
    samples.upper.push_back(is_bounded ? range.high : kNoNumber);
  }
  samples.settle_bounds();
  derived.values = std::move(samples.values);
  derived.lower = std::move(samples.lower);
  derived.upper = std::move(samples.upper);
  return open;
}

}  // namespace

std::vector<std::string> split_names(const std::string& text, std::span<const std::string> known) {
  if (text.empty() || find_name(known, text)) return {text};
  std::vector<std::string> items(1);
  bool is_quoted = false;
  for (const char letter : text) {
    is_quoted = letter == '[' || (is_quoted && letter != ']');
    if (letter == ',' && !is_quoted) {
      items.emplace_back();
    } else {
      items.back() += letter;
    }
  }
  for (std::size_t k = 0; k < items.size(); ++k) {
    std::string item(trimmed(items[k]));
    if (!find_name(known, item) && item.starts_with('[') && item.find(']') + 1 == item.size())
      item = item.substr(1, item.size() - 2);
    if (item.empty()) throw UsageError("the list '{}' has a blank between its commas", text);
    items[k] = item;
    if (find_name(items, item) != k) throw UsageError("the list '{}' has '{}' twice", text, item);
  }
  return items;
}

void read_formula(SampleQuery& query, std::span<const std::string> columns) {
  const std::string text = query.value;
  if (!query.formula.empty() || text.empty() || find_name(columns, text)) return;
  const std::size_t equals = text.find('=');
  if (equals >= text.find('[')) {
    // With no name it may as well be a mistyped column, such as Au_g/t.
    try {
      const std::vector<std::string> names = Formula(text).names();
      if (std::ranges::any_of(names,
                              [&](const std::string& name) { return find_name(columns, name).has_value(); }))
        query.formula = text;
    } catch (const UsageError&) {
      return;
    }
    return;
  }
  query.value = trimmed(text.substr(0, equals));
  query.formula = trimmed(text.substr(equals + 1));
  if (query.value.empty() || query.formula.empty())
    throw UsageError("a derived --value is NAME=FORMULA, such as ratio=Cu/Zn, not '{}'", text);
  if (find_name(columns, query.value))
    throw UsageError("'{}' is a column already. Give the formula {} another name", query.value,
                     query.formula);
}

std::vector<std::string> value_columns(const SampleQuery& query) {
  return query.formula.empty() ? std::vector{query.value} : Formula(query.formula).names();
}

RawColumn derived_column(const SampleQuery& query, const std::function<RawColumn(const std::string&)>& read) {
  if (!query.lower.empty() || !query.upper.empty())
    throw UsageError("--lower and --upper cannot go with a formula, whose bounds follow from its columns'");
  const Formula formula(query.formula);
  RawColumn derived(query.value, query.rules);
  derived.angles = query.rules.angles;
  std::vector<std::vector<ValueRange>> operands;
  for (const std::string& name : formula.names()) {
    RawColumn operand = read(name);
    operand.apply_rules();
    take_in_operand(operand, derived);
    operands.push_back(ranges_of(operand));
  }
  std::vector<ValueRange> ranges(operands.front().size(), {kNoNumber, kNoNumber});
  std::vector<ValueRange> cells(operands.size());
  std::size_t by_zero = 0;
  for (std::size_t row = 0; row < ranges.size(); ++row) {
    for (std::size_t k = 0; k < cells.size(); ++k) cells[k] = operands[k][row];
    if (std::ranges::any_of(cells, [](ValueRange cell) { return std::isnan(cell.low); })) {
      ++derived.counts.missing;
    } else if (const std::optional<ValueRange> range = formula.evaluate(cells)) {
      ranges[row] = *range;
    } else {
      ++by_zero;
    }
  }
  const std::size_t open = take_ranges(ranges, derived);
  const auto tell = [&](std::vector<std::string>& lines, std::size_t count, std::string_view what) {
    if (count > 0) lines.push_back(fmt::format("{}: {} {}.", query.value, counted(count, "row"), what));
  };
  if (query.value != query.formula)
    derived.notes.push_back(fmt::format("{} is {}.", query.value, query.formula));
  tell(derived.notes, derived.counts.missing, "left out, for lack of a number in one of its columns");
  tell(derived.notes, derived.counts.bounded, "taken as bounds, which follow from those of its columns");
  tell(derived.warnings, by_zero, "left out, for a division by zero");
  tell(derived.warnings, open, "left out, since the limits of its columns allow it any value");
  derived.counts.missing += by_zero + open;
  return derived;
}

}  // namespace krige
