#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "libkrige/io/columns/lab_value.hpp"
#include "libkrige/io/units.hpp"

namespace krige {

/// The defaults that change an answer, spelt as their flags are.
struct ValueRules {
  std::string below_detection = {};  ///< bound, half, limit or omit. Empty: half.
  std::string negatives = {};        ///< detection or keep. Empty: by the column's name and values.
  std::vector<std::string> nodata =
      {};                       ///< More codes for missing. "none" stops -9, -99, ... counting as such.
  std::string duplicates = {};  ///< keep. Empty or once: a sample that is listed twice counts once.
  std::string angles = {};      ///< signed, positive, axial or plain. Empty: by the column's name and values.
  /// For a model that was stored under the first, fewer rules, so that it keeps its rows: the only codes are
  /// -9, -99 and their like, no value is impossible, and a place and a value make a repeat.
  bool are_first = false;

  /// Refuses a word that is not among those above.
  void check() const;
};

/// How many rows each rule touched.
struct RuleCounts {
  std::size_t missing = 0;          ///< Blank, NS and the like.
  std::size_t nodata = 0;           ///< 1E31, -9999 and the like.
  std::size_t unreadable = 0;       ///< Other text.
  std::size_t below_detection = 0;  ///< With negative limits, and those left out.
  std::size_t negative_limits = 0;
  std::size_t below_omitted = 0;
  std::size_t above_limit = 0;
  std::size_t negatives_kept = 0;
  std::size_t bounded = 0;  ///< Taken as bounds, from cells or from columns of bounds.
};

/// The densities, in t/m³, that a column of them can hold: none as high as 8, nor under a quarter of its
/// median. Solid galena is 7.6, but a density in kg/m³ or lb/ft³ is past it, and so is a tonnage factor.
struct DensityRange {
  static constexpr double kDensest = 8;
  explicit DensityRange(std::vector<double> values);
  [[nodiscard]] bool excludes(double density) const {
    return density > 0 && (density >= kDensest || density < median / 4);
  }
  double median = kNoNumber;  ///< Of those above zero.
};

/// A column's cells, on their way to being numbers.
class RawColumn {
 public:
  RawColumn(std::string name, ValueRules rules, const std::string& unit = {});

  void add(double number) { values.push_back(number); }
  void add(std::string_view text);

  /// After the cells, and before the rules: a column of lower bounds and one of upper, either of which may be
  /// empty, with the rows' numbers. Bounds `of_limits` came from detection limits, and follow that rule.
  void set_bounds(std::vector<double> lows, std::vector<double> highs, std::vector<std::int64_t> ids,
                  bool of_limits = false);

  /// Applies every rule, and leaves NaN in the rows that are left out.
  void apply_rules();
  /// Applies only the rule on missing values, for columns that are not grades.
  void apply_nodata();
  /// The same for a column of bounds, in which >30 is 30.
  void read_as_bounds();

  std::vector<double> values;
  std::vector<double> lower, upper;  ///< After `apply_rules`: as in `Samples`.
  std::vector<bool> is_censored;  ///< After `apply_rules`: beyond a limit, whether taken as a bound or not.
  RuleCounts counts;
  std::vector<std::string> unreadable;  ///< A few such cells, in quotation marks.
  std::string angles;  ///< After `apply_rules`: as `way_to_write_directions` gives it, or as the rules do.
  std::vector<std::string> notes;  ///< A sentence for each rule that applied.
  std::vector<std::string> warnings;

 private:
  struct Limit {
    std::size_t row;
    double value;
  };
  struct Gap {
    std::size_t row;
    std::size_t RuleCounts::*count;
  };
  [[nodiscard]] bool has_bound(std::size_t row) const;
  void add_gap(std::size_t RuleCounts::*count);
  void leave_out_impossible();
  void apply_angles();
  void apply_negatives();
  void apply_above_limit();
  void apply_below_detection();
  void apply_rule_to_bounds();
  void apply_bounds();

  std::string name_;
  ValueRules rules_;
  const Unit* unit_;
  bool is_grade_;
  std::vector<Limit> below_, above_;
  std::vector<Gap> gaps_;
  std::vector<std::int64_t> ids_;
  bool are_bounds_limits_ = false;
};

}  // namespace krige
