#include "libkrige/domain/nearest_domain.hpp"

#include <cmath>
#include "libkrige/core/box.hpp"
#include "libkrige/core/error.hpp"
#include "libkrige/core/parallel.hpp"

namespace krige {

NearestDomain::NearestDomain(Sites logged) {
  logged.check();
  if (logged.domains.empty()) throw Error("No sample has a domain.");
  domains_ = std::move(logged.domains);
  search_ = std::make_shared<NeighbourSearch>(std::move(logged.places));
}

std::optional<NearestDomain> NearestDomain::from_logs(std::span<const Hole> holes, const Logging& logging,
                                                      std::span<const int> domains) {
  // Each stretch also has a point just inside either end, which fixes its contacts.
  constexpr double kPointsInAHole = 30;
  double step = 0;
  for (const Hole& hole : holes) step += hole.length / kPointsInAHole / static_cast<double>(holes.size());
  Sites logged{{3, {}}};
  for (const Hole& hole : holes) {
    for (const auto [from, to, code] : logged_stretches(hole, logging)) {
      if (!logging.has_core(code)) continue;
      const double inset = std::min((to - from) / 4, step / 1000);
      const int steps = 1 + static_cast<int>((to - from) / step);
      for (int k = 0; k <= steps; ++k)
        logged.places.push_back(hole.trace.at(std::lerp(from + inset, to - inset, 1.0 * k / steps)));
      logged.domains.resize(logged.size(), code < domains.size() ? domains[code] : -1);
    }
  }
  return logged.size() > 0 ? std::optional(NearestDomain(std::move(logged))) : std::nullopt;
}

std::vector<int> NearestDomain::at(const Points& places) const {
  if (!places.empty() && places.dims != search_->points().dims)
    throw Error("The places have {} coordinates, but the domains have {}.", places.dims,
                search_->points().dims);
  std::vector<int> found(places.size(), -1);
  parallel_chunks(found.size(), 1 << 12, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      if (is_finite_place(places[i])) found[i] = domains_[search_->nearest(places[i]).index];
    }
  });
  return found;
}

}  // namespace krige
