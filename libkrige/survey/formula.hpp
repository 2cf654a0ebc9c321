#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace krige {

/// What is known of a value: both ends are equal if it is exact, and infinite on an open side.
struct ValueRange {
  double low, high;
};

/// Arithmetic on named columns, with + - * /, brackets and numbers. An awkward name is written [Fe2O3_%].
class Formula {
 public:
  /// Refuses bad syntax, and a formula that names no column.
  explicit Formula(std::string_view text);

  /// Each once, in the order of first use.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  /// By interval arithmetic (Moore 1966), from a range for each of `names`. Empty on a division by zero.
  [[nodiscard]] std::optional<ValueRange> evaluate(std::span<const ValueRange> columns) const;

 private:
  /// In postfix order. The operation is an operator, '#' for a number or '$' for a column.
  struct Step {
    char operation;
    double number = 0;
    std::size_t column = 0;
  };
  class Parser;

  std::vector<std::string> names_;
  std::vector<Step> steps_;
};

}  // namespace krige
