#include "libkrige/project/verbs/map/predict_polygons.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "libkrige/core/parallel.hpp"
#include "libkrige/estimate/polygon_averages.hpp"
#include "libkrige/io/store/styles.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/project/describe.hpp"
#include "libkrige/project/verbs/map/quantities.hpp"

namespace krige {
namespace {

/// "2 of 9 polygons (rows 3, 7)"
std::string some_polygons(std::span<const std::size_t> rows, std::size_t all) {
  std::vector<std::string> numbers;
  for (const std::size_t row : rows) numbers.push_back(std::to_string(row + 1));
  return fmt::format("{} of {} (row{} {})", rows.size(), counted(all, "polygon"), rows.size() > 1 ? "s" : "",
                     listed(numbers, 5));
}

PolygonOptions wanted_of_polygons(std::span<const Quantity> extras) {
  PolygonOptions wanted{.probabilities = {0.025, 0.975, 0.1, 0.9}};
  for (const Quantity& extra : extras) {
    if (extra.kind == Quantity::Kind::model_sd || extra.kind == Quantity::Kind::distance)
      throw UsageError("--also {} is for points, not polygons", extra.name);
    if (extra.kind == Quantity::Kind::quantile) wanted.probabilities.push_back(extra.number);
    if (extra.is_chance()) wanted.cutoffs.push_back(extra.number);
  }
  return wanted;
}

std::vector<Field> fields_of_averages(const PolygonAverages& found, std::span<const Quantity> extras) {
  const auto total = [&](std::vector<double> means) {
    for (std::size_t p = 0; p < means.size(); ++p) means[p] *= found.area[p] * found.covered[p];
    return means;
  };
  std::vector<Field> fields{{"area", found.area},
                            {"mean", found.mean},
                            {"variance", found.variance},
                            {"lower", found.quantiles[0]},
                            {"upper", found.quantiles[1]},
                            {"total", total(found.mean)},
                            {"total_p10", total(found.quantiles[2])},
                            {"total_p90", total(found.quantiles[3])}};
  auto quantile = found.quantiles.begin() + 4;
  auto chance = found.chances_above.begin();
  for (const Quantity& extra : extras) {
    std::vector<double> values = extra.is_chance()                        ? *chance++
                                 : extra.kind == Quantity::Kind::quantile ? *quantile++
                                                                          : found.variance;
    for (double& value : values)
      value = extra.kind == Quantity::Kind::sd      ? std::sqrt(value)
              : extra.kind == Quantity::Kind::below ? 1 - value
                                                    : value;
    fields.push_back({extra.name, std::move(values)});
  }
  return fields;
}

/// Counts those that lie mostly or partly beyond the footprint.
void describe_polygons_outside(std::span<const Polygon> polygons, std::span<const double> areas,
                               const Footprint& footprint, Result& result) {
  constexpr double kProbes = 64;
  std::vector<double> shares(polygons.size());
  parallel_for(polygons.size(), [&](std::size_t p) {
    if (!(areas[p] > 0)) return;
    const PolygonCells cells(
        polygons[p], std::max(std::sqrt(areas[p] / kProbes), perimeter_of(polygons[p]) / (8 * kProbes)));
    const std::vector<char> inside = footprint.contains(cells.centroids);
    for (std::size_t i = 0; i < inside.size(); ++i)
      shares[p] += inside[i] == 0 ? cells.areas[i] / areas[p] : 0;
  });
  std::vector<std::size_t> wholly, partly;
  for (std::size_t p = 0; p < shares.size(); ++p) {
    if (shares[p] > 0.01) (shares[p] > 0.999 ? wholly : partly).push_back(p);
  }
  result.json.set("outside", wholly.size())
      .set("partly_outside", partly.size())
      .set("max_distance", footprint.reach());
  if (!wholly.empty())
    result.warn({fmt::format("{} outside the footprint, where the answer is extrapolated.{}",
                             some_polygons(wholly, shares.size()),
                             wholly.size() == shares.size() ? " Check the layer's CRS." : "")});
  if (!partly.empty())
    result.warn({fmt::format("{} partly outside the footprint, where the answer is extrapolated.",
                             some_polygons(partly, shares.size()))});
}

void describe_blank_polygons(const PolygonLayer& layer, Result& result) {
  const std::size_t all = layer.table.shapes.size();
  result.json.set("invalid", layer.invalid.size()).set("without_shape", layer.without_shape.size());
  if (!layer.invalid.empty())
    result.warn(
        {fmt::format("{} invalid, and left blank. The first: {}. Repair with Fix geometries in a GIS.",
                     some_polygons(layer.invalid, all), layer.first_fault)});
  if (!layer.without_shape.empty())
    result.warn({fmt::format("{} left blank, for being empty, a point or an open line.",
                             some_polygons(layer.without_shape, all))});
}

/// Gives whether any polygon has ground with no model.
bool describe_uncovered(const PolygonAverages& found, Result& result) {
  std::vector<std::size_t> rows;
  for (std::size_t p = 0; p < found.area.size(); ++p) {
    if (found.area[p] > 0 && found.covered[p] < 1) rows.push_back(p);
  }
  result.json.set("without_drift", rows.size());
  if (!rows.empty())
    result.warn({fmt::format(
        "{} with ground that has no drift, or no domain with a model. The mean and the total are of "
        "the rest, whose share is in column 'covered'.",
        some_polygons(rows, found.area.size()))});
  return !rows.empty();
}

void add_result_field(std::vector<Field>& fields, Field field, const std::string& file, Result& result) {
  std::vector<std::string> taken;
  for (const Field& each : fields) taken.push_back(each.name);
  if (const auto clash = find_name(taken, field.name)) {
    fields[*clash].name = unused_name(taken, taken[*clash] + "_input");
    result.warn(
        {fmt::format("Column '{}' of {} is written as '{}'.", taken[*clash], file, fields[*clash].name)});
  }
  fields.push_back(std::move(field));
}

}  // namespace

void predict_polygons(Job& job, const PredictOptions& options, const OpenModel& model,
                      const std::string& prefix, PolygonLayer& layer, Result& result) {
  if (options.gradient) throw UsageError("--gradient is for points, not polygons");
  if (model.frame().dims() != 2)
    throw Error("polygons need a model with two coordinates, and this has {}. Use blocks and tonnage",
                model.frame().dims());
  check_shapes_format(options.out, model.frame());
  const std::vector<Quantity> quantities = quantities_for(options.also);
  const auto extras = std::span(quantities).subspan(2);
  PolygonOptions wanted = wanted_of_polygons(extras);
  wanted.sites_at = model.sites_at();
  wanted.progress = job.context().progress;
  static_cast<void>(model.sites(Points()));  // Opens the drifts and the domains before threads share them.
  std::vector<Polygon> polygons = layer.table.shapes;
  for (const std::size_t row : layer.invalid) polygons[row].clear();
  const PolygonAverages found(model.mixture(), polygons, wanted);

  const auto predicted = std::ranges::count_if(found.mean, [](double mean) { return !std::isnan(mean); });
  result.json.set("path", options.out.string())
      .set("rows", polygons.size())
      .set("predicted", static_cast<std::size_t>(predicted))
      .set("exact", model.is_exact());
  result.say_each(layer.notes);
  const std::string unit = model.distance_unit();
  result.say(
      "Wrote {} to {}, with the mean over each, its variance and 95% interval, and the total, which is the "
      "mean "
      "times the area{}.",
      counted(polygons.size(), "polygon"), options.out.string(), unit.empty() ? "" : " in" + unit + "²");
  describe_blank_polygons(layer, result);
  std::vector<Field> fields = fields_of_averages(found, extras);
  if (describe_uncovered(found, result)) fields.push_back({"covered", found.covered});
  for (Field& field : fields) {
    field.name.insert(0, prefix);
    add_result_field(layer.table.fields, std::move(field), options.file.string(), result);
  }
  describe_polygons_outside(polygons, found.area, model.footprint(options.max_distance), result);
  model.warn_of_runaway(std::accumulate(found.mean.begin(), found.mean.end(), -HUGE_VAL,
                                        [](double a, double b) { return std::fmax(a, b); }),
                        result);
  model.warn_of_jitter(result);
  if (layer.table.style.empty())
    layer.table.style = style::graded_areas(prefix + "mean", colour_scale(found.mean, Palette::value));
}

}  // namespace krige
