#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "libkrige/core/samples.hpp"
#include "libkrige/drillhole/holes.hpp"

namespace krige {

/// A column of the assay table.
struct Grade {
  std::vector<double> values;  ///< For each row; NaN where it has none.
  /// For each row: whether it was tested, though it may lack a value that can be used. By default, if it has
  /// one.
  std::vector<bool> is_tested{};
  std::optional<double> unassayed{};  ///< What core that was never tested counts as. By default, nothing.
  std::vector<double> caps{};         ///< For each domain, or empty.
  /// Whether `unassayed` is only for core in which no assay at all was made.
  bool fills_only_bare_core = false;
  bool is_assay = true;  ///< A density or a recovery is none.
  /// For each row, as in `Samples`, where `values` has the stand-ins. Both are empty if all are exact.
  std::vector<double> lower{}, upper{};

  [[nodiscard]] bool was_tested(std::size_t row) const {
    return is_tested.empty() ? !std::isnan(values[row]) : is_tested[row];
  }
};

/// Each row's domain, where 0 is blank. The rows are those of one table.
struct Logging {
  HoleTable table = HoleTable::geology;
  std::vector<std::uint32_t> domains{};  ///< Empty if there are no domains.
  /// Codes of lost core and voids. These are no domain: they make no contact, and never count as unassayed.
  std::vector<std::uint32_t> no_core{};

  [[nodiscard]] bool has_core(std::uint32_t code) const { return std::ranges::count(no_core, code) == 0; }
};

/// A stretch of a hole in one domain.
struct Stretch {
  double from, to;
  std::uint32_t domain;
};

/// What was logged down a hole, without blanks or overlaps. Of two that overlap, the shorter interval wins.
std::vector<Stretch> logged_stretches(const Hole& hole, const Logging& logging);

/// Of one grade, over all holes that have assay rows.
struct GradeTotals {
  double assayed = 0, unassayed = 0;  ///< Lengths.
  double filled = 0;                  ///< Of the unassayed length, that which took `Grade::unassayed`.
  double metal = 0;                   ///< Length times grade over the assayed core, before caps.
  double capped_metal = 0;            ///< What the caps took.
  std::size_t capped = 0;             ///< Assay rows.
};

struct Composites {
  std::vector<std::uint32_t> holes, domains;
  std::vector<double> from, to;
  Points places{3, {}};  ///< The middle of the core that has a value.
  /// For each grade: its mean in each composite, or NaN; and the length that the mean stands for.
  std::vector<std::vector<double>> grades, lengths;
  /// For each grade, as in `Samples`: the least and the most that each mean can be, with undetected core
  /// anywhere from 0 to its limit.
  std::vector<std::vector<double>> lower, upper;
  std::vector<GradeTotals> totals;
  std::size_t joined = 0;  ///< Short ends that joined the composite above.

  /// Those that have a value of one grade, grouped by hole, with bounds and lengths. With `by_domain`, each
  /// is in the domain of its code less one, so that blank is none.
  [[nodiscard]] Samples samples(std::size_t grade = 0, bool by_domain = false) const;
};

/// The length of the sample that holds the middle metre, in order of length. Slivers hardly move it.
double usual_length(std::vector<double> lengths);

/// Over the usual length, for `Sites::lengths`. Empty if all are within a tenth of it. An unknown one is
/// usual.
std::vector<double> relative_lengths(std::vector<double> lengths, double usual);

constexpr double kMostComposites = 20e6;

/// Averages by length. Each run of core is cut from its top, and ends at a contact, or where half of `length`
/// or more has no value. An end under half of `length` joins the composite above, so nothing is discarded.
Composites composite(std::span<const Hole> holes, std::span<const Grade> grades, const Logging& logging,
                     double length);

}  // namespace krige
