#include "libkrige/estimate/detail/closure.hpp"

namespace krige {

void close_to_total(const Posterior& posterior, const Points& places, std::span<double> mean,
                    std::span<double> variance) {
  const Coregionalisation& co = posterior.model().co;
  if (!co.total) return;
  std::vector<double> sums(places.size());
  for (std::size_t v = 0; v < co.size(); ++v) {
    Gaussians part =
        posterior.predict({.places = places, .variables = std::vector(places.size(), static_cast<int>(v))});
    std::ranges::transform(part.variance, part.nugget, part.variance.begin(), std::plus());
    co.transforms[v].to_data_moments(part.mean, part.variance);
    std::ranges::transform(sums, part.mean, sums.begin(), std::plus());
  }
  for (std::size_t i = 0; i < sums.size(); ++i) {
    const double factor = sums[i] > 0 ? *co.total / sums[i] : 1;
    mean[i] *= factor;
    variance[i] *= factor * factor;
  }
}

}  // namespace krige
