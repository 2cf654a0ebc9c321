#include "libkrige/project/verbs/map/predict.hpp"

#include <cmath>
#include <numeric>

#include "libkrige/io/text.hpp"
#include "libkrige/project/area_file.hpp"
#include "libkrige/project/describe.hpp"
#include "libkrige/project/verbs/map/predict_polygons.hpp"
#include "libkrige/project/verbs/map/quantities.hpp"
#include "libkrige/project/verbs/suite/suite.hpp"

namespace krige {
namespace {

constexpr std::size_t kPointsAtOnce = 1 << 18;

/// Gives the largest value of the first quantity.
double add_quantities(const OpenModel& model, const Sites& sites, const std::vector<Quantity>& quantities,
                      const Footprint& footprint, const Progress& progress, Targets& targets) {
  std::vector<std::vector<double>> columns(quantities.size());
  const std::vector<Index> rows = all_rows(sites.size());
  for (std::size_t first = 0; first < rows.size(); first += kPointsAtOnce) {
    report(progress, "Predicting", static_cast<double>(first) / static_cast<double>(rows.size()));
    const Sites some =
        sites.subset(std::span(rows).subspan(first, std::min(kPointsAtOnce, rows.size() - first)));
    const Columns values = quantities_at(model.mixture(), some, quantities, &footprint);
    for (std::size_t k = 0; k < columns.size(); ++k) {
      columns[k].insert(columns[k].end(), values[k].begin(), values[k].end());
    }
  }
  for (std::size_t k = 0; k < columns.size(); ++k) targets.add(quantities[k].name, columns[k]);
  return std::accumulate(columns[0].begin(), columns[0].end(), -HUGE_VAL,
                         [](double a, double b) { return std::fmax(a, b); });
}

/// Each new column's name starts with `prefix`.
void add_predictions(Job& job, const PredictOptions& options, const OpenModel& model,
                     const std::string& prefix, Targets& targets, Result& result) {
  std::vector<Quantity> quantities = quantities_for(options.also);
  quantities.insert(quantities.begin() + 2,
                    {{Quantity::Kind::quantile, "lower", 0.025}, {Quantity::Kind::quantile, "upper", 0.975}});
  for (Quantity& quantity : quantities) quantity.name.insert(0, prefix);
  Sites sites = model.sites(targets);
  const Footprint footprint = model.footprint(options.max_distance);
  const Progress& progress = job.context().progress;
  model.warn_of_runaway(add_quantities(model, sites, quantities, footprint, progress, targets), result);
  for (std::size_t axis = 0; options.gradient && axis < sites.dims(); ++axis) {
    sites.directions.assign(sites.places.coordinates.size(), 0);
    for (std::size_t i = 0; i < sites.size(); ++i) sites.directions[i * sites.dims() + axis] = 1;
    const std::string name =
        prefix + "gradient_" +
        (model.has_mixed_units() ? model.frame().axes[axis] : std::string(1, "xyz"[axis]));
    add_quantities(model, sites,
                   {{Quantity::Kind::mean, name}, {Quantity::Kind::variance, name + "_variance"}}, footprint,
                   progress, targets);
  }
  if (model.has_domains() && !targets.has_column(model.record.columns.domain)) {
    Field domains = model.domain_field(sites.domains);
    domains.name.insert(0, prefix);
    targets.add(domains);
  }

  const std::size_t rows = targets.table.points.size();
  const std::size_t without_drift = count_without_drift(sites);
  result.json.set("path", options.out.string())
      .set("rows", rows)
      .set("predicted", rows_with_a_model(sites).size())
      .set("without_drift", without_drift)
      .set("exact", model.is_exact());
  result.say("Wrote {} to {}, with the mean, the variance and the 95% interval of a new sample.",
             counted(rows, "row"), options.out.string());
  if (without_drift > 0)
    result.warn({fmt::format("{} left blank, for lack of a drift.", counted(without_drift, "row"))});
  if (const auto unmodelled = std::ranges::count(sites.domains, -1); unmodelled > 0)
    result.warn({fmt::format("{} left blank, in {}a domain that has no model.", counted(unmodelled, "row"),
                             model.record.columns.domain_map ? "no polygon or in " : "")});
  describe_outside(footprint, sites.places, model, result);
  model.warn_of_jitter(result);
}

/// The user's points or polygons, which gain columns from each model in turn.
class PredictedFile {
 public:
  PredictedFile(Job& job, const PredictOptions& options, const Frame& frame) : job_(job), options_(options) {
    check_points_format(options.out, frame);
    const auto [name_of_file, layer] = file_and_layer(options.file.string());
    PointOptions reading = options.points;
    if (!layer.empty()) reading.table.sheet = layer;
    const std::filesystem::path file = job.input(name_of_file);
    draft_ = job.output(options.out, "predict");
    polygons_ = PolygonLayer::read(file, reading, frame);
    if (!polygons_) points_.emplace(file, reading, frame);
  }

  void add(const OpenModel& model, const std::string& prefix, Result& result) {
    if (polygons_) predict_polygons(job_, options_, model, prefix, *polygons_, result);
    if (points_) add_predictions(job_, options_, model, prefix, *points_, result);
  }

  void write(Result& result) {
    if (polygons_) write_shapes(draft_, {std::move(polygons_->table)});
    if (!points_) return;
    write_points(draft_, points_->table);
    result.warn(points_->warnings);
  }

 private:
  Job& job_;
  const PredictOptions& options_;
  std::filesystem::path draft_;
  std::optional<PolygonLayer> polygons_;
  std::optional<Targets> points_;
};

Result predict_suite(Job& job, const PredictOptions& options) {
  Suite suite(job, options.model);
  PredictedFile file(job, options, suite.members.front().model.frame());
  suite.for_each(
      [&](Suite::Member& member) { file.add(member.model, member.model.name + '_', member.result); });
  file.write(suite.results.shared);
  suite.results.shared.json.set("path", options.out.string());
  return suite.finish();
}

}  // namespace

void describe_outside(const Footprint& footprint, const Points& places, const OpenModel& model,
                      Result& result) {
  const std::vector<char> inside = footprint.contains(places);
  const auto outside = static_cast<std::size_t>(std::ranges::count(inside, 0));
  result.json.set("outside", outside).set("max_distance", footprint.reach());
  if (outside == 0) return;
  std::vector<Index> rows = all_rows(places.size());
  std::erase_if(rows, [&](Index i) { return inside[i] != 0; });
  double farthest = 0;
  for (const double distance : footprint.distances(pick(places, rows)))
    farthest = std::fmax(farthest, distance);
  result.warn({fmt::format(
      "{} of {} outside the footprint, up to {}{} from a sample, where the answer is extrapolated.{}",
      outside, counted(places.size(), "point"), rounded(farthest), model.distance_unit(),
      outside == places.size() ? " Check the table's --crs, and whether x and y are swapped." : "")});
}

Result predict_points(Job& job, const PredictOptions& options) {
  if (is_suite(job.store(), options.model)) return predict_suite(job, options);
  Result result;
  const OpenModel model(job, options.model, result);
  PredictedFile file(job, options, model.frame());
  file.add(model, "", result);
  file.write(result);
  return result;
}

}  // namespace krige
