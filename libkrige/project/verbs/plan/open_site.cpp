#include "libkrige/project/verbs/plan/open_site.hpp"

#include "libkrige/project/area_file.hpp"
#include "libkrige/project/describe.hpp"

namespace krige {
namespace {

Region region_of(Area area, const std::string& name) {
  return {[area = std::move(area)](const Points& places) { return area.contains(places); }, name};
}

}  // namespace

PlanSite open_site(Job& job, const GroundOptions& flags, const OpenModel& model, Result& result,
                   const Points& pads, const std::optional<Extent>& named) {
  const std::optional<double> distance = flags.avoid_distance;
  if (flags.extent.empty() && !flags.extent_crs.empty()) throw UsageError("--extent-crs goes with --extent");
  if (distance && flags.avoid.empty()) throw UsageError("--avoid-distance goes with --avoid");
  if (distance && !(*distance >= 0 && *distance < kLargestCoordinate))
    throw UsageError("--avoid-distance must be zero or more, not {}", *distance);

  const Extent data = extent_of(model.samples.sites.places);
  SiteOptions options{.bounds = named,
                      .keeps_bounds = named.has_value(),
                      .max_distance = flags.max_distance,
                      .size = flags.size,
                      .step = flags.step,
                      .pads = pads};
  if (!flags.extent.empty())
    options.extent = working_extent(flags.extent, flags.extent_crs, model.frame().working, data);
  if (const std::string within = flags.within.string(); !within.empty()) {
    Area lease = read_area(job, within, model.frame(), result);
    require_near_data(lease.extent(), data, "--within " + within);
    if (lease.is_bounded()) options.bounds = lease.extent();
    if (lease.is_bounded() && options.extent && !lease.extent().overlaps(*options.extent))
      throw Error("no ground is left: --within {} lies outside --extent", within);
    options.within = region_of(std::move(lease), within);
  }
  std::vector<Extent> avoided;
  for (const std::string& file : flags.avoid) {
    Area exclusion = read_area(job, file, model.frame(), result, {.is_avoided = true, .distance = distance});
    avoided.push_back(exclusion.extent());
    options.avoid.push_back(region_of(std::move(exclusion), file));
  }
  if (distance) result.say("Holes keep over {}{} from what is avoided.", *distance, model.distance_unit());

  PlanSite site(model.samples, std::move(options), model.sites_at());
  const Extent around = site.extent().padded(10 * std::max(site.extent().width(), site.extent().height()));
  for (std::size_t k = 0; k < avoided.size(); ++k) {
    if (!avoided[k].overlaps(around))
      result.warn(
          {fmt::format("--avoid {} lies far from the site. Check its CRS and unit.", flags.avoid[k])});
  }
  if (const std::optional<double> margin = site.margin()) {
    result.say(
        "The site is the sampled ground and up to {}{} around it. To step out, name it with --within "
        "or --extent, or give --max-distance.",
        rounded(*margin), model.distance_unit());
  }
  return site;
}

}  // namespace krige
