#pragma once

#include <limits>
#include <string_view>

namespace krige {

/// Stands for a number that is not there.
constexpr double kNoNumber = std::numeric_limits<double>::quiet_NaN();

/// A cell as a laboratory or a spreadsheet writes it.
struct LabValue {
  enum class Kind { blank, number, below, above, missing, text };
  Kind kind = Kind::blank;
  /// The number or the limit, read with a decimal point and with a decimal comma, each NaN where that
  /// reading is impossible. They differ in "1,234". BDL has neither.
  double with_point = kNoNumber;
  double with_comma = kNoNumber;

  /// The only reading, or else the one with the preferred mark.
  [[nodiscard]] double number(bool prefer_comma = false) const;
};

/// NaN unless the whole text is a finite number as C writes it.
double plain_number(std::string_view text);

/// Reads 12.5, 12,5, 1,250.5, 1 250, <0.01, >10, BDL, NS and their like.
LabValue parse_lab_value(std::string_view text);

/// Whether a column is named as a grade: an element, an oxide or a grade unit.
bool is_grade_name(std::string_view name);

}  // namespace krige
