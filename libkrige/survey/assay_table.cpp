#include "libkrige/survey/assay_table.hpp"

#include <algorithm>
#include <map>

#include "libkrige/core/error.hpp"
#include "libkrige/core/neighbours.hpp"
#include "libkrige/core/parallel.hpp"

namespace krige {
namespace {

/// Ties share their mean rank.
std::vector<double> mid_ranks(const std::vector<double>& values) {
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  std::vector<double> ranks;
  for (const double value : values) {
    const auto ties = std::equal_range(sorted.begin(), sorted.end(), value);
    ranks.push_back(static_cast<double>((ties.first - sorted.begin()) + (ties.second - sorted.begin())) / 2);
  }
  return ranks;
}

}  // namespace

AssayTable::AssayTable(std::span<const Samples> elements) : samples(elements.size()) {
  if (elements.empty()) throw Error("There is no element to compare.");
  places.dims = elements.front().sites.dims();
  std::map<std::pair<std::vector<double>, std::int64_t>, std::vector<Index>> rows;
  for (std::size_t e = 0; e < elements.size(); ++e) {
    const Sites& sites = elements[e].sites;
    if (sites.dims() != places.dims) throw Error("The elements' samples must have the same coordinates.");
    for (Index i = 0; i < sites.size(); ++i) {
      if (sites.is_gradient(i)) continue;
      const std::vector<double> place(sites.places[i].begin(), sites.places[i].end());
      rows.try_emplace({place, elements[e].id(i)}, elements.size(), kNoIndex).first->second[e] = i;
    }
  }
  for (const auto& [key, members] : rows) {
    places.push_back(key.first);
    ids.push_back(key.second);
    for (std::size_t e = 0; e < members.size(); ++e) samples[e].push_back(members[e]);
  }
}

std::vector<double> AssayTable::column(std::size_t element, std::span<const double> numbers) const {
  std::vector<double> cells;
  for (const Index i : samples[element]) cells.push_back(i == kNoIndex ? NAN : numbers[i]);
  return cells;
}

double paired_correlation(std::span<const double> first, std::span<const double> second) {
  // Welford's updates.
  double count = 0;
  double mean_a = 0;
  double mean_b = 0;
  double aa = 0;
  double ab = 0;
  double bb = 0;
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (std::isnan(first[i] + second[i])) continue;
    const double a = first[i] - mean_a;
    const double b = second[i] - mean_b;
    mean_a += a / ++count;
    mean_b += b / count;
    aa += a * (first[i] - mean_a);
    ab += a * (second[i] - mean_b);
    bb += b * (second[i] - mean_b);
  }
  return count < 3 ? NAN : ab / std::sqrt(aa * bb);
}

RowMajor rank_correlations(std::span<const Samples> elements) {
  const AssayTable table(elements);
  const std::size_t count = elements.size();
  std::vector<std::vector<double>> ranks(count);
  parallel_for(count, [&](std::size_t e) { ranks[e] = table.column(e, mid_ranks(elements[e].values)); });
  RowMajor matrix{count, count};
  parallel_for(count, [&](std::size_t a) {
    for (std::size_t b = 0; b <= a; ++b)
      matrix.values[a * count + b] = matrix.values[b * count + a] = paired_correlation(ranks[a], ranks[b]);
  });
  return matrix;
}

}  // namespace krige
