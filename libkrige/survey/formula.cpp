#include "libkrige/survey/formula.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "libkrige/core/error.hpp"

namespace krige {
namespace {

ValueRange range_product(ValueRange a, ValueRange b) {
  const auto times = [](double x, double y) { return x == 0 || y == 0 ? 0 : x * y; };
  const auto [low, high] =
      std::minmax({times(a.low, b.low), times(a.low, b.high), times(a.high, b.low), times(a.high, b.high)});
  return {low, high};
}

std::optional<ValueRange> range_quotient(ValueRange a, ValueRange b) {
  if ((b.low == 0 && b.high == 0) || (b.low < 0 && b.high > 0)) return {};
  if (b.low == b.high) {
    return ValueRange{std::min(a.low / b.low, a.high / b.low), std::max(a.low / b.low, a.high / b.low)};
  }
  return range_product(a, {b.high == 0 ? -HUGE_VAL : 1 / b.high, b.low == 0 ? HUGE_VAL : 1 / b.low});
}

}  // namespace

class Formula::Parser {
 public:
  Parser(std::string_view text, Formula& formula) : text_(text), rest_(text), formula_(formula) {
    sum(0);
    if (next() != 0) refuse("+, -, * or /");
  }

 private:
  static constexpr int kDeepest = 100;

  [[noreturn]] void refuse(std::string_view wanted) const {
    throw UsageError("the formula '{}' needs {} {}. Write an awkward name in square brackets, as [Fe2O3_%]",
                     text_, wanted, rest_.empty() ? "at its end" : fmt::format("at '{}'", rest_));
  }

  char next() {
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
    return rest_.empty() ? '\0' : rest_.front();
  }

  /// The next letter if it is one of these, or else 0.
  char take(std::string_view letters) {
    const char letter = next();
    if (letters.find(letter) == std::string_view::npos) return 0;
    rest_.remove_prefix(1);
    return letter;
  }

  void sum(int depth) {
    product(depth);
    while (const char operation = take("+-")) {
      product(depth);
      formula_.steps_.push_back({operation});
    }
  }

  void product(int depth) {
    factor(depth);
    while (const char operation = take("*/")) {
      factor(depth);
      formula_.steps_.push_back({operation});
    }
  }

  void factor(int depth) {
    if (depth > kDeepest) refuse("fewer brackets");
    if (const char sign = take("+-")) {
      formula_.steps_.push_back({'#', 0});
      factor(depth + 1);
      formula_.steps_.push_back({sign});
    } else if (take("(") != 0) {
      sum(depth + 1);
      if (take(")") == 0) refuse("a closing bracket");
    } else if (take("[") != 0) {
      if (rest_.find(']') == std::string_view::npos) refuse("a closing square bracket");
      column(rest_.find(']'));
      take("]");
    } else if (next() == '.' || (next() >= '0' && next() <= '9')) {
      number();
    } else {
      column(std::min(rest_.find_first_of(" +-*/()[]=,^"), rest_.size()));
    }
  }

  void number() {
    double value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc()) refuse("a number");
    rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
    formula_.steps_.push_back({'#', value});
  }

  void column(std::size_t length) {
    if (length == 0) refuse("a column or a number");
    std::vector<std::string>& names = formula_.names_;
    const std::string name(rest_.substr(0, length));
    const auto position = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
    if (position == names.size()) names.push_back(name);
    formula_.steps_.push_back({'$', 0, position});
    rest_.remove_prefix(length);
  }

  std::string_view text_, rest_;
  Formula& formula_;
};

Formula::Formula(std::string_view text) {
  const Parser parser(text, *this);
  if (names_.empty()) throw UsageError("the formula '{}' names no column", text);
}

std::optional<ValueRange> Formula::evaluate(std::span<const ValueRange> columns) const {
  std::vector<ValueRange> stack;
  for (const Step& step : steps_) {
    if (step.operation == '#' || step.operation == '$') {
      stack.push_back(step.operation == '#' ? ValueRange{step.number, step.number} : columns[step.column]);
      continue;
    }
    const ValueRange b = stack.back();
    stack.pop_back();
    ValueRange& a = stack.back();
    if (step.operation == '+') a = {a.low + b.low, a.high + b.high};
    if (step.operation == '-') a = {a.low - b.high, a.high - b.low};
    if (step.operation == '*') a = range_product(a, b);
    if (step.operation != '/') continue;
    const std::optional<ValueRange> quotient = range_quotient(a, b);
    if (!quotient) return {};
    a = *quotient;
  }
  return stack.back();
}

}  // namespace krige
