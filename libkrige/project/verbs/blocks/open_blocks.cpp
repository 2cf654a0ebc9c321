#include "libkrige/project/verbs/blocks/open_blocks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "libkrige/core/box.hpp"
#include "libkrige/io/columns/column_names.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/project/describe.hpp"

namespace krige {
namespace {

// Sub-blocks taken at their parents' size would count their tonnes many times over. Empty if there are none.
std::vector<BlockLattice::Place> listed_sizes(const Targets& onto, const BlockRules& rules) {
  std::vector<BlockLattice::Place> sizes;
  const std::vector<std::string> columns = onto.names();
  for (std::size_t k = 0; k < rules.size.size(); ++k) {
    const std::vector names = words_of(fmt::format("d{0} {0}inc {0}size {0}siz {0}dim size{0}", "xyz"[k]));
    const auto name = std::ranges::find_first_of(columns, names, {}, bare_name);
    if (name == columns.end()) continue;
    const std::vector<double> sides = onto.lengths(*name, k);
    for (std::size_t row = 0; row < sides.size(); ++row) {
      if (!is_finite_place(onto.points[row]) || std::abs(sides[row] / rules.size[k] - 1) <= 1e-3) continue;
      if (!(sides[row] > 0 && sides[row] < rules.size[k])) {
        throw Error(
            "{}: column '{}' has a side of {}, but each must be above 0 and at most that of --size, {}",
            rules.onto.string(), *name, std::isnan(sides[row]) ? "no length" : number_text(sides[row]),
            rules.size[k]);
      }
      sizes.resize(sides.size(), {rules.size[0], rules.size[1], rules.size.size() > 2 ? rules.size[2] : 0});
      sizes[row][k] = sides[row];
    }
  }
  return sizes;
}

std::optional<Targets> listed_centres(Job& job, const BlockRules& rules, const OpenModel& model,
                                      Result& result) {
  rules.check(model.has_mixed_units() ? 0 : model.frame().dims());
  if (rules.onto.empty()) return {};
  if (!(rules.extent.empty() && rules.origin.empty()))
    throw UsageError("--onto gives the blocks, so it cannot go with --extent or --origin");
  Targets onto(job.input(rules.onto), rules.onto_points, model.frame());
  result.warn(onto.warnings);
  require_near_data(extent_of(onto.points), extent_of(model.samples.sites.places),
                    "--onto " + rules.onto.string());
  return onto;
}

}  // namespace

OpenBlocks::OpenBlocks(Job& job, const BlockRules& rules, const OpenModel& model, Result& result)
    : onto(listed_centres(job, rules, model, result)),
      blocks(model.samples, rules, open_topography(job, rules.topo, model, result), model.sites_at(),
             onto ? std::optional(BlockModel::Listed{model.sites(*onto), listed_sizes(*onto, rules)})
                  : std::nullopt,
             job.context().progress) {
  describe(rules, model, result);
}

void OpenBlocks::describe(const BlockRules& rules, const OpenModel& model, Result& result) const {
  const Sites& sites = blocks.sites;
  const BlockLattice& lattice = blocks.lattice;
  const auto [outside, above, undrilled, without_surface, without_model] = blocks.left_out;
  const std::size_t dims = sites.dims();
  const std::vector origin(lattice.origin.begin(), lattice.origin.begin() + dims);
  const std::vector counts(lattice.counts.begin(), lattice.counts.begin() + dims);
  result.json.set("layout", Json::object({{"blocks", sites.size()},
                                          {"size", rules.size},
                                          {"origin", onto ? Json() : Json(origin)},
                                          {"counts", onto ? Json() : Json(counts)},
                                          {"azimuth", lattice.azimuth},
                                          {"discretise", blocks.discretise},
                                          {"max_distance", blocks.footprint.reach()},
                                          {"outside", outside},
                                          {"above_surface", above},
                                          {"below_holes", undrilled},
                                          {"without_surface", without_surface},
                                          {"without_model", without_model}}));
  const std::string unit = model.distance_unit();
  result.say(
      "{} of {}{}, {}{}.", counted(sites.size(), "block"), fmt::join(rules.size, " x "), unit,
      onto ? "from " + rules.onto.string()
           : fmt::format("in a lattice of {} from {:.10g}", fmt::join(counts, " x "), fmt::join(origin, ",")),
      lattice.azimuth != 0 ? fmt::format(", turned to azimuth {}", lattice.azimuth) : "");
  const bool is_by_reach = rules.max_distance || onto || !rules.extent.empty();
  result.say("Left out: {} {} (see --max-distance), and {} with their centres above the surface.", outside,
             is_by_reach ? fmt::format("over {}{} from any sample", rounded(blocks.footprint.reach()), unit)
                         : "outside the sampled ground",
             above);
  if (!blocks.sizes.empty())
    result.say(
        "Smaller blocks keep their own volumes, and are estimated as blocks of --size about their centres.");
  if (undrilled > 0 && rules.extent.empty()) {
    result.say("Also left out: {} deeper than the holes around them. An --extent keeps them.",
               counted(undrilled, "block"));
  } else if (4 * blocks.beyond_footprint > sites.size()) {
    result.warn(
        {fmt::format("{} of the blocks are outside the sampled ground: beyond the outer samples{}. Without "
                     "--extent they are left out.",
                     blocks.beyond_footprint, dims == 3 ? ", or deeper than the holes" : "")});
  }
  const std::string& column = model.record.columns.domain;
  if (model.has_domains() && !model.record.columns.domain_map &&
      !(onto && (onto->has_column(column) || onto->has_column("domain")))) {
    result.say(
        "Each block takes the domain that was logged nearest to it, which misshapes thin bodies. For those, "
        "give your own blocks as --onto, with a column '{}'.",
        column);
  }
  if (without_surface > 0)
    result.warn(
        {fmt::format("{} left out, where {} has no data.", counted(without_surface, "block"), rules.topo)});
  if (without_model > 0)
    result.say("{} left out, in {}a domain that is not estimated or for lack of a drift.",
               counted(without_model, "block"), model.record.columns.domain_map ? "no polygon, in " : "");
}

}  // namespace krige
