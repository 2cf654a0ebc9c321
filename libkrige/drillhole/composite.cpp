#include "libkrige/drillhole/composite.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "libkrige/core/error.hpp"

namespace krige {
namespace {

/// Cuts a hole at every end of an interval, and at `depths`. Calls `visit(from, to, those that cover it)`.
template <typename Visit>
void sweep(std::span<const Interval> intervals, std::vector<double> depths, const Visit& visit) {
  for (const Interval& interval : intervals) depths.insert(depths.end(), {interval.from, interval.to});
  std::ranges::sort(depths);
  depths.erase(std::unique(depths.begin(), depths.end()), depths.end());
  std::vector<Interval> open;
  auto next = intervals.begin();
  for (std::size_t i = 0; i + 1 < depths.size(); ++i) {
    std::erase_if(open, [&](const Interval& interval) { return interval.to <= depths[i]; });
    while (next != intervals.end() && next->from <= depths[i]) open.push_back(*next++);
    visit(depths[i], depths[i + 1], open);
  }
}

/// A grade, and the least and the most that it can be.
struct Assay {
  double value = NAN, least = NAN, most = NAN;

  static Assay of(const Grade& grade, std::size_t row, double cap) {
    const double value = grade.values[row];
    Assay assay{value, value, value};
    if (!grade.lower.empty() && (std::isfinite(grade.lower[row]) || std::isfinite(grade.upper[row]))) {
      assay.least = std::isfinite(grade.lower[row]) ? grade.lower[row] : std::min(0.0, value);
      assay.most = std::fmin(grade.upper[row], HUGE_VAL);
    }
    return {std::min(assay.value, cap), std::min(assay.least, cap), std::min(assay.most, cap)};
  }
};

/// A running mean, so that equal assays give exactly that grade.
struct MeanAssay {
  Assay mean{0, 0, 0};
  double weight = 0;

  void add(const Assay& assay, double share) {
    const double step = share / (weight += share);
    mean.value += (assay.value - mean.value) * step;
    mean.least += (assay.least - mean.least) * step;
    if (std::isfinite(mean.most)) mean.most += (assay.most - mean.most) * step;
  }
};

class Compositor {
 public:
  Compositor(std::span<const Grade> grades, const Logging& logging, double length)
      : grades_(grades), logging_(logging), length_(length), last_capped_(grades.size(), kNoHole) {
    made.grades.resize(grades.size());
    made.lengths.resize(grades.size());
    made.lower.resize(grades.size());
    made.upper.resize(grades.size());
    made.totals.resize(grades.size());
  }

  void add(const Hole& hole, std::uint32_t number) {
    const std::vector<Stretch> logged = logged_stretches(hole, logging_);
    std::vector<double> depths{0, hole.length};
    for (const Stretch& stretch : logged) depths.insert(depths.end(), {stretch.from, stretch.to});
    auto stretch = logged.begin();
    std::vector<Assay> values(grades_.size());
    sweep(hole.assays, std::move(depths), [&](double from, double to, const std::vector<Interval>& rows) {
      while (stretch != logged.end() && stretch->to <= from) ++stretch;
      const bool is_logged = stretch != logged.end() && stretch->from <= from;
      const bool is_lost = is_logged && !logging_.has_core(stretch->domain);
      // An assay that spans lost core stays with the rock beside it.
      const std::uint32_t domain = is_lost     ? domain_beside(logged, stretch - logged.begin())
                                   : is_logged ? stretch->domain
                                               : 0;
      // Tables that state one depth to different precision leave slivers, which are no core and no contact.
      const bool is_sliver = to - from < kSliver;
      if ((is_sliver || is_lost) && rows.empty()) return;
      const bool is_bare = std::ranges::none_of(grades_, [&](const Grade& grade) {
        return grade.is_assay &&
               std::ranges::any_of(rows, [&](const Interval& row) { return grade.was_tested(row.row); });
      });
      for (std::size_t g = 0; g < values.size(); ++g)
        values[g] = value_of(g, rows, domain, to - from, is_bare, is_lost);
      if (std::ranges::all_of(values, [](const Assay& assay) { return std::isnan(assay.value); })) return;
      const bool is_contact = !is_sliver && has_core_ && domain != domain_;
      if (!pieces_.empty() && (is_contact || from - pieces_.back().second >= length_ / 2))
        cut_run(hole, number);
      if (!has_core_) domain_ = domain;
      has_core_ = has_core_ || !is_sliver;
      pieces_.emplace_back(from, to);
      values_.insert(values_.end(), values.begin(), values.end());
    });
    if (!pieces_.empty()) cut_run(hole, number);
  }

  Composites made;

 private:
  static constexpr double kSliver = 1e-3;

  /// That of the core above or, at the start of a run, below.
  [[nodiscard]] std::uint32_t domain_beside(std::span<const Stretch> logged, std::size_t lost) const {
    if (has_core_ && logged[lost].from - pieces_.back().second < kSliver) return domain_;
    for (const Stretch& below : logged.subspan(lost)) {
      if (logging_.has_core(below.domain)) return below.domain;
    }
    return 0;
  }

  Assay value_of(std::size_t g, const std::vector<Interval>& rows, std::uint32_t domain, double length,
                 bool is_bare, bool is_lost) {
    const Grade& grade = grades_[g];
    GradeTotals& totals = made.totals[g];
    const double cap = grade.caps.empty() ? HUGE_VAL : grade.caps[domain];
    double sum = 0;
    double capped_sum = 0;
    MeanAssay capped;
    bool is_tested = false;
    for (const Interval& row : rows) {
      const double value = grade.values[row.row];
      is_tested = is_tested || grade.was_tested(row.row);
      if (std::isnan(value)) continue;
      sum += value;
      capped_sum += std::min(value, cap);
      capped.add(Assay::of(grade, row.row, cap), 1);
      if (value > cap && std::exchange(last_capped_[g], row.row) != row.row) ++totals.capped;
    }
    const double count = capped.weight;
    if (count == 0) {
      if (is_tested || is_lost) return {};
      totals.unassayed += length;
      if (!grade.unassayed || (grade.fills_only_bare_core && !is_bare)) return {};
      totals.filled += length;
      return {*grade.unassayed, *grade.unassayed, *grade.unassayed};
    }
    totals.assayed += length;
    totals.metal += length * sum / count;
    totals.capped_metal += length * (sum - capped_sum) / count;
    return {capped_sum / count, capped.mean.least, capped.mean.most};
  }

  void add_grade(std::size_t g, const MeanAssay& sum) {
    const auto [value, least, most] = sum.weight > 0 ? sum.mean : Assay();
    const bool is_bounded = !grades_[g].lower.empty() && least < most;
    made.grades[g].push_back(is_bounded ? std::clamp(value, least, most) : value);
    made.lengths[g].push_back(sum.weight);
    if (grades_[g].lower.empty()) return;
    // With nothing detected, it is below a limit like any other non-detect.
    made.lower[g].push_back(!is_bounded ? NAN : least == 0 && std::isfinite(most) ? -HUGE_VAL : least);
    made.upper[g].push_back(is_bounded ? most : NAN);
  }

  void cut_run(const Hole& hole, std::uint32_t number) {
    const double top = pieces_.front().first;
    const double bottom = pieces_.back().second;
    const double whole = std::max(1.0, std::floor((bottom - top) / length_ + 0.5 + 1e-9));
    made.joined += bottom - top - whole * length_ > kSliver ? 1 : 0;
    const auto count = static_cast<std::size_t>(whole);
    const std::size_t width = grades_.size();
    std::vector<MeanAssay> sums;
    std::size_t first = 0;
    for (std::size_t c = 0; c < count; ++c) {
      const double from = top + static_cast<double>(c) * length_;
      const double to = c + 1 == count ? bottom : top + static_cast<double>(c + 1) * length_;
      sums.assign(width, {});
      while (pieces_[first].second <= from) ++first;
      double core = 0;
      double moment = 0;
      for (std::size_t p = first; p < pieces_.size() && pieces_[p].first < to; ++p) {
        const double start = std::max(from, pieces_[p].first);
        const double share = std::min(to, pieces_[p].second) - start;
        core += share;
        moment += share * (start + share / 2);
        for (std::size_t g = 0; g < width && share > 1e-9 * length_; ++g) {
          if (!std::isnan(values_[p * width + g].value)) sums[g].add(values_[p * width + g], share);
        }
      }
      for (std::size_t g = 0; g < width; ++g) add_grade(g, sums[g]);
      made.holes.push_back(number);
      made.domains.push_back(domain_);
      made.from.push_back(from);
      made.to.push_back(to);
      made.places.push_back(hole.trace.at(core > 0 ? moment / core : from));
    }
    pieces_.clear();
    values_.clear();
    has_core_ = false;
  }

  std::span<const Grade> grades_;
  const Logging& logging_;
  double length_;
  std::vector<std::uint32_t> last_capped_;
  // The run so far: its pieces of core, and each one's value of every grade.
  std::vector<std::pair<double, double>> pieces_;
  std::vector<Assay> values_;
  std::uint32_t domain_ = 0;
  bool has_core_ = false;
};

void check_rows(std::span<const Hole> holes, std::span<const Grade> grades, const Logging& logging) {
  const auto rows_of = [&](std::vector<Interval> Hole::*table) {
    std::size_t rows = 0;
    for (const Hole& hole : holes) {
      for (const Interval& interval : hole.*table) rows = std::max<std::size_t>(rows, interval.row + 1);
    }
    return rows;
  };
  const std::size_t assays = rows_of(&Hole::assays);
  const bool has_domains = !logging.domains.empty();
  if (has_domains &&
      logging.domains.size() < (logging.table == HoleTable::assay ? assays : rows_of(&Hole::geology)))
    throw Error("Each row of the {} table needs a domain, or 0 for none.", name_of(logging.table));
  const std::size_t last_domain = has_domains ? std::ranges::max(logging.domains) : 0;
  for (const Grade& grade : grades) {
    if (grade.values.size() < assays || (!grade.is_tested.empty() && grade.is_tested.size() < assays))
      throw Error("Each of the {} assay rows needs a value, or NaN.", assays);
    if (grade.lower.size() != grade.upper.size() || (!grade.lower.empty() && grade.lower.size() < assays))
      throw Error("Give a lower and an upper bound, or NaN, for each of the {} assay rows, or none.", assays);
    if (!grade.caps.empty() && grade.caps.size() <= last_domain)
      throw Error("Give a cap for each domain, from 0, or none.");
  }
}

}  // namespace

std::vector<Stretch> logged_stretches(const Hole& hole, const Logging& logging) {
  std::vector<Stretch> stretches;
  if (logging.domains.empty()) return stretches;
  const auto rank = [&](const Interval& row) {
    return std::pair(logging.domains[row.row] == 0, row.to - row.from);
  };
  sweep(logging.table == HoleTable::assay ? hole.assays : hole.geology, {},
        [&](double from, double to, const std::vector<Interval>& rows) {
          const std::uint32_t domain =
              rows.empty() ? 0 : logging.domains[std::ranges::min(rows, {}, rank).row];
          if (domain == 0) return;
          if (!stretches.empty() && stretches.back().to == from && stretches.back().domain == domain) {
            stretches.back().to = to;
          } else {
            stretches.push_back({from, to, domain});
          }
        });
  return stretches;
}

Composites composite(std::span<const Hole> holes, std::span<const Grade> grades, const Logging& logging,
                     double length) {
  if (!(length > 0)) throw UsageError("--length must be above zero, not {}", length);
  double drilled = 0;
  for (const Hole& hole : holes) drilled += hole.length;
  if (drilled / length > kMostComposites) {
    throw Error("--length {} gives {:.3g} composites, past the limit of {:.0f}. Give a longer one", length,
                drilled / length, kMostComposites);
  }
  check_rows(holes, grades, logging);
  Compositor compositor(grades, logging, length);
  for (std::uint32_t h = 0; h < holes.size(); ++h) {
    if (!holes[h].assays.empty()) compositor.add(holes[h], h);
  }
  Composites& made = compositor.made;
  for (std::size_t g = 0; g < grades.size(); ++g) {
    if (std::ranges::all_of(made.lower[g], [](double bound) { return std::isnan(bound); }))
      made.lower[g] = made.upper[g] = {};
  }
  return std::move(made);
}

double usual_length(std::vector<double> lengths) {
  std::erase_if(lengths, [](double length) { return !(length > 0 && std::isfinite(length)); });
  std::ranges::sort(lengths);
  double rest = std::accumulate(lengths.begin(), lengths.end(), 0.0) / 2;
  for (const double length : lengths) {
    rest -= length;
    if (rest <= 0) return length;
  }
  return 1;
}

std::vector<double> relative_lengths(std::vector<double> lengths, double usual) {
  for (double& length : lengths) length = length > 0 && std::isfinite(length) ? length / usual : 1;
  if (std::ranges::all_of(lengths, [](double length) { return std::abs(length - 1) <= 0.1; })) return {};
  return lengths;
}

Samples Composites::samples(std::size_t grade, bool by_domain) const {
  if (grade >= grades.size())
    throw Error("There is no grade {} among the {} composited.", grade, grades.size());
  Samples all{{places}, grades[grade], {}, {holes.begin(), holes.end()}};
  for (std::size_t i = 0; by_domain && i < domains.size(); ++i)
    all.sites.domains.push_back(static_cast<int>(domains[i]) - 1);
  all.lower = lower[grade];
  all.upper = upper[grade];
  all.settle_bounds();
  all.sites.lengths = relative_lengths(lengths[grade], usual_length(lengths[grade]));
  std::vector<Index> rows = all_rows(all.size());
  std::erase_if(rows, [&](Index i) { return std::isnan(all.values[i]); });
  return all.subset(rows);
}

}  // namespace krige
