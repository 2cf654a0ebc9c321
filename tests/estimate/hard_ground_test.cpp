#include <boost/test/unit_test.hpp>

#include "libkrige/core/normal.hpp"
#include "libkrige/core/random.hpp"
#include "libkrige/core/statistics.hpp"
#include "libkrige/estimate/blocks.hpp"
#include "libkrige/estimate/prediction.hpp"
#include "libkrige/kernel/expression.hpp"
#include "libkrige/model/observations.hpp"
#include "libkrige/simulate/simulation.hpp"
#include "tests/reference.hpp"

BOOST_AUTO_TEST_SUITE(hard_ground)
using namespace krige;
using boost::test_tools::tolerance;

const Kernel kRough = complete(parse_kernel("matern(nu=0.5, sill=1, length=250) + nugget(sill=0.1)"), 2);

/// Half are only known to be below 0, and the highest to be above 1.
Samples bounded_samples(std::size_t count) {
  Samples samples = reference::draw_by_waves(0.5, 250, 0.1, reference::uniform_points(count, 2, 1000, 1), 2);
  samples.lower = samples.upper = std::vector<double>(count, NAN);
  for (std::size_t i = 0; i < count; ++i) {
    if (samples.values[i] < 0) samples.upper[i] = samples.values[i] = 0;
    if (samples.values[i] > 1) samples.lower[i] = samples.values[i] = 1;
  }
  return samples;
}

BOOST_AUTO_TEST_CASE(bounds_give_the_posterior_of_a_long_gibbs_run) {
  constexpr int kSweeps = 4000;
  const Samples samples = bounded_samples(200);
  const Points& places = samples.sites.places;
  const Points targets = reference::uniform_points(40, 2, 1000, 3);
  const reference::Dense precision = reference::solve(reference::covariance(kRough, places, places, true),
                                                      reference::Dense::Identity(200, 200));
  const reference::Dense across = reference::covariance(kRough, places, targets, false);
  const reference::Dense weights = precision * across;
  Eigen::VectorXd ground = Eigen::Map<const Eigen::VectorXd>(samples.values.data(), 200);
  Eigen::ArrayXd sums = Eigen::ArrayXd::Zero(40);
  Eigen::ArrayXd squares = sums;
  Random random(4);
  for (int sweep = -200; sweep < kSweeps; ++sweep) {
    for (int i = 0; i < 200; ++i) {
      const auto [least, most] = samples.bounds_of(i);
      if (least == most) continue;
      const double deviation = 1 / std::sqrt(precision(i, i));
      const double mean = ground[i] - precision.col(i).dot(ground) / precision(i, i);
      const double share =
          random.uniform(normal_cdf((least - mean) / deviation), normal_cdf((most - mean) / deviation));
      ground[i] = mean + deviation * normal_quantile(std::clamp(share, 1e-12, 1 - 1e-12));
    }
    const Eigen::ArrayXd kriged = weights.transpose() * ground;
    if (sweep >= 0) sums += kriged / kSweeps, squares += kriged.square() / kSweeps;
  }
  const Gaussians found = Posterior({kRough, {0, 0.0}}, samples).predict({targets});
  for (int j = 0; j < 40; ++j) {
    const double deviation =
        std::sqrt(1 - weights.col(j).dot(across.col(j)) + squares[j] - sums[j] * sums[j]);
    BOOST_TEST(std::abs(found.mean[j] - sums[j]) < 0.05 * deviation);
    BOOST_TEST(std::sqrt(found.variance[j]) == deviation, tolerance(0.05));
  }
}

BOOST_AUTO_TEST_CASE(with_bounds_the_fast_path_is_near_the_exact_one) {
  const Samples samples = bounded_samples(900);
  const Sites targets{reference::uniform_points(300, 2, 1000, 3)};
  const Gaussians fast = Posterior({kRough}, samples).predict(targets);
  const Gaussians exact = Posterior({kRough}, samples, {UniqueNeighbourhood()}).predict(targets);
  double squares = 0;
  for (std::size_t j = 0; j < targets.size(); ++j)
    squares += std::pow(fast.mean[j] - exact.mean[j], 2) / exact.variance[j] / 300;
  BOOST_TEST(std::sqrt(squares) < 0.1);
}

void check_realisations(const Model& model, const Samples& samples, const Sites& targets) {
  constexpr std::size_t kCount = 600;
  const Posterior posterior(model, samples);
  const BlockEstimates expected(posterior, targets);
  const std::vector<double> mean =
      targets.supports.empty() ? Prediction(posterior, targets).mean : expected.mean;
  const RowMajor drawn = Simulation(posterior, {.count = kCount}).values(targets);
  for (std::size_t j = 0; j < targets.size(); ++j) {
    std::vector<double> values(kCount);
    for (std::size_t k = 0; k < kCount; ++k) values[k] = drawn(k, j);
    BOOST_TEST(std::abs(mean_of(values) - mean[j]) < 4 * std::sqrt(variance_of(values) / kCount) + 0.003);
    // A variance is known to the standard error of the squares' mean.
    const double variance = Prediction(posterior, {targets.places}).variance[j];
    for (double& value : values) value = std::pow(value - mean[j], 2);
    if (targets.supports.empty())
      BOOST_TEST(std::abs(mean_of(values) - variance) < 4 * std::sqrt(variance_of(values) / kCount) + 0.005);
  }
}

BOOST_AUTO_TEST_CASE(realisations_average_to_the_prediction) {
  Samples bounded = bounded_samples(120);
  const Samples on_limits{bounded.sites, bounded.values};
  Sites points{reference::uniform_points(6, 2, 1000, 5)};
  Sites blocks = points;
  blocks.supports = {block_support(std::array{60.0, 60.0}, std::array<std::size_t, 2>{2, 2})};
  Kernel local = kRough;
  for (Factor* factor : local.factors()) factor->local = 150;
  for (const Sites& targets : {points, blocks}) {
    check_realisations({kRough}, bounded, targets);
    check_realisations({kRough, {}, {.floor = 0, .ceiling = 1}}, on_limits, targets);
    check_realisations({local, {}, normal_scores(on_limits.values, {}, 0, 1)}, on_limits, targets);
  }
}

BOOST_AUTO_TEST_CASE(a_wild_value_counts_in_full_but_only_near_itself) {
  Points grid{2, {}};
  Sites cells{{2, {}}};
  for (int i = 0; i < 400; ++i) grid.push_back(std::array{25.0 + 50 * (i % 20), 25.0 + 50 * (i / 20 % 20)});
  for (int i = 0; i < 10000; ++i)
    cells.places.push_back(std::array{5.0 + 10 * (i % 100), 5.0 + 10 * (i / 100 % 100)});
  Samples samples = reference::draw_by_waves(0.5, 250, 0.1, grid, 2);
  const Model model{.kernel = kRough, .restricts_wild = true};
  const Prediction clean(Posterior(model, samples), cells);
  samples.values[210] += 400;
  const Posterior posterior(model, samples);
  const Prediction spiked(posterior, cells);
  BOOST_TEST(mean_of(spiked.mean) - mean_of(clean.mean) == 1, tolerance(0.05));
  for (std::size_t j = 0; j < cells.size(); ++j) {
    if (squared_distance(cells.places[j], samples.sites.places[210]) > 250 * 250)
      BOOST_TEST(std::abs(spiked.mean[j] - clean.mean[j]) < 0.02);
  }
  const Sites beside{{2, {535, 525, 560, 560}}};
  check_realisations(model, samples, beside);
  const Prediction near(posterior, beside);
  BOOST_TEST(near.chance_above(near.quantile(0.9)[0])[0] == 0.1, tolerance(1e-6));
}

BOOST_AUTO_TEST_CASE(a_shared_error_is_kriged_as_a_dense_solve_has_it) {
  Samples samples = reference::draw_by_waves(0.5, 250, 0.1, reference::uniform_points(60, 2, 1000, 1), 2);
  const Points& places = samples.sites.places;
  const Sites targets{reference::uniform_points(5, 2, 1000, 3)};
  reference::Dense among = reference::covariance(kRough, places, places, true);
  for (int i = 0; i < 60; ++i) {
    samples.sites.sources.push_back(i < 5 ? -1 : 7 * (i % 4));
    for (int j = 0; j < 60; ++j) among(i, j) += i == j || (i % 4 == j % 4 && std::min(i, j) >= 5) ? 0.5 : 0;
  }
  const reference::Kriged expected =
      reference::krige(among, reference::covariance(kRough, places, targets.places, false),
                       reference::covariance(kRough, targets.places, targets.places, false),
                       reference::basis(places, 0), reference::basis(targets.places, 0), samples.values);
  const Model model{kRough + shared({.sill = 0.5})};
  const Gaussians found = Posterior(model, samples).predict(targets);
  for (int j = 0; j < 5; ++j) {
    BOOST_TEST(found.mean[j] == expected.mean[j], tolerance(1e-8));
    BOOST_TEST(found.variance[j] == expected.covariance(j, j), tolerance(1e-8));
    BOOST_TEST(found.nugget[j] == 0.6, tolerance(1e-12));
  }
  check_realisations(model, samples, targets);
}

BOOST_AUTO_TEST_SUITE_END()
