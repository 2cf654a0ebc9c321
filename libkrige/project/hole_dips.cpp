#include "libkrige/project/hole_dips.hpp"

#include <algorithm>
#include <map>

#include "libkrige/core/error.hpp"
#include "libkrige/io/text.hpp"

namespace krige {
namespace {

constexpr std::size_t kHolesThatShowASign = 10;
/// Steeper holes go down, unless the project shows that some are drilled upward.
constexpr double kSteepDegrees = 45;

bool are_planned(const Store& store, std::span<const HoleRow> rows) {
  std::multimap<std::string, double> planned;
  for (const Layer& layer : list_layers(store)) {
    const std::vector<std::string> names = layer.column_names();
    if (layer.kind != LayerKind::plan || !find_name(names, "hole") || !find_name(names, "dip")) continue;
    Statement holes = store.database().query("SELECT hole, dip FROM " + sql_name(layer.name));
    while (holes.step()) planned.emplace(holes[0].text(), holes[1].number());
  }
  return std::ranges::all_of(rows, [&](const HoleRow& row) {
    const auto [first, last] = planned.equal_range(row.hole);
    return std::any_of(first, last,
                       [&](const auto& hole) { return std::abs(hole.second - row.plunge) < 0.1; });
  });
}

std::map<std::string_view, double> dips_by_hole(std::span<const HoleRow> rows) {
  std::map<std::string_view, double> sums;
  for (const HoleRow& row : rows) sums[row.hole] += std::abs(row.plunge) <= 90 ? row.plunge : 0;
  return sums;
}

bool may_go_up(const StoredHoles& stored, std::span<const HoleRow> rows) {
  const auto goes_up = [](const HoleRow& row) { return row.plunge < 0; };
  const auto is_flat = [](const HoleRow& row) { return std::abs(row.plunge) < kSteepDegrees; };
  return dips_by_hole(rows).size() < kHolesThatShowASign &&
         std::ranges::any_of(rows, [](const HoleRow& row) { return row.plunge > 0; }) &&
         (std::ranges::any_of(stored.tables[HoleTable::collar], goes_up) ||
          std::ranges::any_of(stored.tables[HoleTable::survey], goes_up) ||
          std::ranges::any_of(rows, is_flat));
}

}  // namespace

std::string settle_dips(std::span<HoleRow> rows, const std::string& given, const std::string& file_name) {
  if (!given.empty() && !is_among(given, "positive negative"))
    throw UsageError("--dip-down takes positive or negative");
  const std::map<std::string_view, double> sums = dips_by_hole(rows);
  const auto positive = std::ranges::count_if(sums, [](const auto& hole) { return hole.second > 0; });
  const auto negative = std::ranges::count_if(sums, [](const auto& hole) { return hole.second < 0; });
  if (given.empty() && 3 * std::min(positive, negative) > std::max(positive, negative)) {
    throw Error(
        "{}: dips are positive in {} and negative in {}, so it cannot be told which way is down. Give "
        "--dip-down positive or --dip-down negative",
        file_name, counted(positive, "hole"), negative);
  }
  std::string down = !given.empty() ? given : positive > negative ? "positive" : "negative";
  for (HoleRow& row : rows) row.plunge *= down == "positive" ? 1 : -1;
  return down;
}

DipSign settle_imported_dips(Store& store, const StoredHoles& stored, std::span<HoleRow> rows,
                             const std::string& given, const std::string& file_name) {
  if (!given.empty()) {
    put_record(store, {"dips", "down", Json(given).dump()});
    return {settle_dips(rows, given, file_name), ""};
  }
  if (are_planned(store, rows))
    return {settle_dips(rows, "negative", file_name), "as in the plan of these holes"};
  if (const auto stated = find_record(store, "dips")) {
    return {settle_dips(rows, Json::parse(stated->definition).text(), file_name),
            "as was last given for this project"};
  }
  const std::string down = settle_dips(rows, "", file_name);
  if (!stored.dip_down.empty() && down != stored.dip_down && may_go_up(stored, rows)) {
    throw Error(
        "{0}: its dips are {1}, but so far a {2} dip has pointed down. Give --dip-down {2} if these holes go "
        "up, or --dip-down {1} if they go down",
        file_name, down, stored.dip_down);
  }
  return {down, "going by most holes"};
}

}  // namespace krige
