#include "libkrige/io/columns/repeats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <tuple>

#include "libkrige/io/fingerprint.hpp"
#include "libkrige/io/text.hpp"

namespace krige {
namespace {

struct Shared {
  std::uint32_t place, row;  // A place is known by the first row that has it.
};

// Every kept row whose place another has too.
std::vector<Shared> rows_sharing_places(const Points& points, const std::vector<bool>& keep) {
  constexpr std::uint32_t empty = UINT32_MAX;
  std::vector<std::uint32_t> slots(std::bit_ceil(2 * keep.size() + 1), empty);
  std::vector<bool> is_listed(keep.size());
  std::vector<Shared> shared;
  for (std::uint32_t row = 0; row < keep.size(); ++row) {
    if (!keep[row]) continue;
    std::size_t slot = hash_bytes(points[row].data(), points[row].size_bytes()) & (slots.size() - 1);
    while (slots[slot] != empty && !std::ranges::equal(points[slots[slot]], points[row])) {
      slot = (slot + 1) & (slots.size() - 1);
    }
    const std::uint32_t first = slots[slot];
    if (first == empty) {
      slots[slot] = row;
      continue;
    }
    if (!is_listed[first]) shared.push_back({first, first});
    is_listed[first] = true;
    shared.push_back({first, row});
  }
  return shared;
}

// Three standard deviations of the difference between two unrelated samples, were the values normal.
double gross_difference(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  const auto quantile = [&](std::ptrdiff_t tenths) {
    const auto position = values.begin() + std::ssize(values) * tenths / 10;
    std::ranges::nth_element(values, position);
    return *position;
  };
  return 3 * std::sqrt(2.0) * (quantile(9) - quantile(1)) / 2.563;
}

struct Disagreement {
  std::uint32_t low, high;
};

void warn_of_disagreements(LoadedSamples& samples, std::vector<Disagreement> ranges) {
  const std::vector<double>& values = samples.values;
  const bool positive = std::ranges::none_of(values, [](double value) { return value < 0; });
  const double gross = gross_difference(values);
  const auto excess = [&](const Disagreement& range) {
    const double low = values[range.low];
    const double high = values[range.high];
    return positive && low > 0 ? high / low / 10 : gross > 0 ? (high - low) / gross : 0;
  };
  std::erase_if(ranges, [&](const Disagreement& range) { return excess(range) < 1; });
  if (ranges.empty()) return;
  std::ranges::sort(ranges, std::greater(), excess);
  std::vector<std::string> examples;
  for (const Disagreement& range : std::span(ranges).first(std::min<std::size_t>(3, ranges.size()))) {
    examples.push_back(fmt::format("{:.6g} and {:.6g} (fid {} and {})", values[range.low], values[range.high],
                                   samples.ids[range.low], samples.ids[range.high]));
  }
  samples.warnings.push_back(fmt::format(
      "{}: samples at one place disagree grossly at {}, such as {}. If they come from different surveys or "
      "laboratories, fit a level for each with --offset-by COLUMN.",
      samples.query.value, counted(ranges.size(), "place"), listed(examples)));
}

}  // namespace

void resolve_repeats(LoadedSamples& samples, const std::vector<std::uint64_t>& content,
                     std::vector<bool>& keep,
                     const std::function<std::vector<bool>(std::span<const std::int64_t>)>& repeats_among) {
  const std::vector<double>& values = samples.values;
  std::vector<Shared> shared = rows_sharing_places(samples.points, keep);
  // A bound never repeats an exact value that equals its stand-in.
  const auto reading = [&](Shared s) {
    return std::tuple(s.place, values[s.row], !samples.lower.empty() && !std::isnan(samples.lower[s.row]));
  };
  std::ranges::sort(shared, {}, [&](Shared s) { return std::tuple(reading(s), content[s.row], s.row); });
  for (std::size_t first = 0, end = 0; first < shared.size() && samples.query.rules.duplicates != "keep";
       first = end) {
    std::vector<std::int64_t> ids;
    for (; end < shared.size() && (end == first || reading(shared[end]) == reading(shared[first])); ++end) {
      ids.push_back(samples.ids[shared[end].row]);
    }
    if (ids.size() < 2) continue;
    std::vector<bool> repeats(ids.size(), true);
    repeats[0] = false;
    if (repeats_among) repeats = repeats_among(ids);
    for (std::size_t k = 0; k < ids.size(); ++k) keep[shared[first + k].row] = !repeats[k];
  }
  samples.duplicates = std::erase_if(shared, [&](Shared s) { return !keep[s.row]; });
  std::vector<Disagreement> ranges;
  std::size_t places = 0;
  for (std::size_t first = 0, end = 0; first < shared.size(); first = end) {
    while (end < shared.size() && shared[end].place == shared[first].place) ++end;
    if (end - first == 1) continue;
    samples.replicates += end - first - 1;
    ++places;
    const Disagreement range{shared[first].row, shared[end - 1].row};
    if (!samples.is_censored[range.low] && !samples.is_censored[range.high]) ranges.push_back(range);
  }
  const std::string& name = samples.query.value;
  if (samples.duplicates > 0) {
    samples.notes.push_back(fmt::format(
        "{}: {} left out for repeating another, with nothing to tell the two apart (--duplicates).", name,
        counted(samples.duplicates, "row")));
  }
  if (places == 0) return;
  samples.notes.push_back(fmt::format("{}: {} at {} kept as replicates.", name,
                                      counted(samples.replicates + places, "row"), counted(places, "place")));
  warn_of_disagreements(samples, std::move(ranges));
}

void warn_of_ties(LoadedSamples& samples) {
  // Misra and Gries: a value that makes up over a fifth of the list ends in one of four counters.
  struct Counter {
    double value = 0;
    std::size_t count = 0;
  };
  std::array<Counter, 4> counters{};
  std::vector<double> exact;
  for (std::size_t i = 0; i < samples.values.size(); ++i) {
    // Zero is no detection limit.
    if (!samples.is_censored[i] && samples.values[i] != 0) exact.push_back(samples.values[i]);
  }
  for (const double value : exact) {
    auto* counter = std::ranges::find(counters, value, &Counter::value);
    if (counter == counters.end()) counter = std::ranges::find(counters, 0U, &Counter::count);
    if (counter != counters.end()) {
      *counter = {value, counter->count + 1};
    } else {
      for (Counter& each : counters) --each.count;
    }
  }
  for (Counter& each : counters) each.count = static_cast<std::size_t>(std::ranges::count(exact, each.value));
  const Counter most = std::ranges::max(counters, {}, [](Counter c) { return std::pair(c.count, -c.value); });
  const std::size_t size = samples.values.size();
  if (most.count < 3 || 5 * most.count <= size) return;
  // Rounding and contours tie the next value too.
  double next = HUGE_VAL;
  for (const double value : exact)
    next = value != most.value && std::abs(value - most.value) < std::abs(next - most.value) ? value : next;
  if (const auto beside = static_cast<std::size_t>(std::ranges::count(exact, next));
      beside > 2 && 4 * beside > most.count)
    return;
  samples.warnings.push_back(
      fmt::format("{}: {} of {} are tied at {:.6g}. If that stands for a limit of the assay, write those "
                  "cells with < or >, so that they are bounds.",
                  samples.query.value, most.count, counted(size, "value"), most.value));
}

}  // namespace krige
