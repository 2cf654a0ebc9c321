#include "libkrige/project/verbs/map/simulate.hpp"

#include <utility>

#include "libkrige/io/limits.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/project/verbs/suite/suite.hpp"
#include "libkrige/simulate/simulation.hpp"

namespace krige {
namespace {

/// With one tile of targets, this many need about 250 MB.
constexpr std::size_t kRealisationsAtOnce = 128;

/// One for each batch of realisations.
using Simulations = std::vector<Simulation>;

Simulations simulations(const Job& job, const SimulateOptions& options, const OpenModel& model) {
  model.solve_together();
  Simulations all;
  for (std::size_t first = 0; first < options.count; first += kRealisationsAtOnce) {
    report(job.context().progress, "Drawing",
           static_cast<double>(first) / static_cast<double>(options.count));
    all.emplace_back(model.mixture(),
                     SimulationOptions{std::min(kRealisationsAtOnce, options.count - first),
                                       job.context().seed, first, options.prior, job.context().team});
  }
  return all;
}

/// Calls `use(index, values)` for each realisation, in order.
void for_each_realisation(const Simulations& all, const Sites& sites,
                          const std::function<void(std::size_t, std::span<const double>)>& use) {
  std::size_t index = 0;
  for (const Simulation& batch : all)
    batch.for_each(sites, [&](std::span<const double> values) { use(index++, values); });
}

Targets simulation_points(Job& job, const SimulateOptions& options, const Frame& frame) {
  check_points_format(options.out, frame);
  if (!options.grid.out_crs.empty()) throw UsageError("--out-crs is for a raster, not for --points");
  if (options.count > limits::kColumns)
    throw UsageError("a table holds at most {} realisations. Give a smaller --count", limits::kColumns);
  Targets targets(job.input(options.points), options.point_options, frame);
  job.output(options.out, "simulate");
  return targets;
}

/// Each new column's name starts with `prefix`.
void add_realisations(Job& job, const SimulateOptions& options, const OpenModel& model,
                      const std::string& prefix, Targets& targets, Result& result) {
  const Sites sites = model.sites(targets);
  const Simulations all = simulations(job, options, model);
  const std::vector<Index> rows = all_rows(sites.size());
  constexpr std::size_t kStep = Grid::kTileSide * Grid::kTileSide;
  const std::size_t steps = (rows.size() + kStep - 1) / kStep;
  // A piece is a realisation's number, its first row and its values.
  const auto work = [&](std::size_t step, const Deliver& deliver) {
    const std::size_t first = step * kStep;
    for_each_realisation(all,
                         sites.subset(std::span(rows).subspan(first, std::min(kStep, rows.size() - first))),
                         [&](std::size_t k, std::span<const double> values) {
                           Message piece{static_cast<double>(k), static_cast<double>(first)};
                           piece.insert(piece.end(), values.begin(), values.end());
                           deliver(piece);
                         });
  };
  std::vector<std::vector<double>> columns(options.count, std::vector<double>(rows.size()));
  const auto use = [&](std::span<const double> piece) {
    std::ranges::copy(piece.subspan(2),
                      &columns[static_cast<std::size_t>(piece[0])][static_cast<std::size_t>(piece[1])]);
  };
  share_out(*job.context().team, steps, work, use, job.context().progress, "Simulating");
  job.dismiss_followers();
  for (std::size_t k = 0; k < options.count; ++k)
    targets.add(fmt::format("{}sim_{}", prefix, k + 1), std::exchange(columns[k], {}));
  result.json.set("points", sites.size());
}

void simulate_points(Job& job, const SimulateOptions& options, const OpenModel& model, Result& result) {
  Targets targets = simulation_points(job, options, model.frame());
  add_realisations(job, options, model, "", targets, result);
  write_points(job.output(options.out, "simulate"), targets.table);
  result.warn(targets.warnings);
}

void simulate_grid(Job& job, const SimulateOptions& options, const OpenModel& model, Result& result) {
  if (is_among(lower(options.out.extension().string()), ".csv .shp .dxf .geojson .kml .gpx"))
    throw UsageError("--out {} is a table, which needs --points FILE. For a raster, end it in {}",
                     options.out.string(), options.grid.format.extension());
  static_cast<void>(options.grid.format.extension());
  MapGrid grid(job, options.grid, model);
  std::vector<std::string> bands;
  for (std::size_t k = 1; k <= options.count; ++k)
    bands.push_back(fmt::format("{} realisation {} of {}", options.prior ? "prior" : "conditional", k,
                                model.loaded.query.value));
  const std::size_t raster =
      grid.add_raster(job.output(options.out, "simulate"), bands, value_unit(model.loaded));
  const Simulations all = simulations(job, options, model);
  const auto visit = [&](const CellBatch& batch) {
    for_each_realisation(all, batch.sites, [&](std::size_t k, std::span<const double> values) {
      batch.write(raster, values, k);
    });
  };
  grid.stream("Simulating", result, visit, options.count);
}

void describe_realisations(const Job& job, const SimulateOptions& options, const OpenModel& model,
                           Result& result) {
  model.warn_of_jitter(result);
  result.json.set("count", options.count)
      .set("prior", options.prior)
      .set("seed", job.context().seed)
      .set("files", std::vector{options.out.string()});
  result.say("Wrote {} to {}, with seed {}. Each value is that of a sample, so it includes the nugget.",
             counted(options.count, options.prior ? "prior realisation" : "conditional realisation"),
             options.out.string(), job.context().seed);
}

/// Each model by itself, with the same seed.
Result simulate_suite(Job& job, const SimulateOptions& options) {
  Suite suite(job, options.model);
  std::optional<Targets> targets;
  if (options.points.empty()) {
    suite.share_grid(options.grid);
  } else {
    targets = simulation_points(job, options, suite.members.front().model.frame());
  }
  suite.for_each([&](Suite::Member& member) {
    SimulateOptions one = options;
    if (targets) {
      add_realisations(job, one, member.model, member.model.name + '_', *targets, member.result);
    } else {
      one.grid = member.grid;
      one.out = file_beside(options.out, member.stem);
      simulate_grid(job, one, member.model, member.result);
    }
    describe_realisations(job, one, member.model, member.result);
  });
  if (targets) {
    write_points(job.output(options.out, "simulate"), targets->table);
    suite.results.shared.warn(targets->warnings);
  }
  return suite.finish();
}

}  // namespace

Result simulate(Job& job, const SimulateOptions& options) {
  if (options.count < 1 || options.count > kMostRealisations)
    throw UsageError("--count must be from 1 to {}", kMostRealisations);
  if (is_suite(job.store(), options.model)) return simulate_suite(job, options);
  Result result;
  const OpenModel model(job, options.model, result);
  (options.points.empty() ? simulate_grid : simulate_points)(job, options, model, result);
  describe_realisations(job, options, model, result);
  return result;
}

}  // namespace krige
