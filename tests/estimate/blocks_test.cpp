#include "libkrige/estimate/blocks.hpp"

#include <boost/test/unit_test.hpp>

#include "libkrige/core/box.hpp"
#include "libkrige/core/statistics.hpp"
#include "libkrige/estimate/prediction.hpp"
#include "libkrige/estimate/simulation.hpp"
#include "libkrige/kernel/expression.hpp"
#include "tests/reference.hpp"

BOOST_AUTO_TEST_SUITE(block_estimates)
using namespace krige;
using boost::test_tools::tolerance;

Sites some_blocks() {
  return {reference::uniform_points(12, 2, 100, 2),
          {},
          block_stencil(std::vector{20.0, 12.0}, std::vector{4UL, 3UL}, 30)};
}

Posterior posterior_under(Transform::Kind kind) {
  Model model{complete(parse_kernel("exponential(sill=0.7, length=25) + nugget(sill=0.2)"), 2)};
  Samples samples = reference::draw(model.kernel, reference::uniform_points(40, 2, 100, 1), 1);
  for (double& value : samples.values) value = std::exp(value);
  model.transform = kind == Transform::Kind::kNormalScore
                        ? normal_scores(samples.values)
                        : Transform{kind, kind == Transform::Kind::kBoxCox ? 0.3 : 0};
  return {model, samples};
}

BOOST_AUTO_TEST_CASE(a_stencil_fills_its_turned_block) {
  const Points stencil = block_stencil(std::vector{8.0, 2.0, 3.0}, std::vector{2UL, 1UL, 1UL}, 90);
  BOOST_TEST(squared_distance(stencil.coordinates, std::vector{0.0, 2.0, 0.0, 0.0, -2.0, 0.0}) < 1e-20);
}

BOOST_AUTO_TEST_CASE(a_block_averages_its_points_and_loses_the_nugget) {
  const Posterior posterior = posterior_under(Transform::Kind::kNone);
  const Sites blocks = some_blocks();
  const BlockEstimates estimates(posterior, blocks);
  for (Index b = 0; b < blocks.size(); ++b) {
    const Sites points = points_of(blocks, {&b, 1});
    const Matrix joint = posterior.covariance(points, points);
    double sum = 0;
    for (std::size_t at = 0; at < 144; ++at) sum += joint(at / 12, at % 12) / 144;
    BOOST_TEST(estimates.mean[b] == mean_of(posterior.predict(points).mean), tolerance(1e-9));
    BOOST_TEST(estimates.variance[b] == sum, tolerance(1e-9));
  }
}

BOOST_AUTO_TEST_CASE(under_a_transform_they_match_block_realisations) {
  const Sites blocks = some_blocks();
  for (const auto kind : {Transform::Kind::kLog, Transform::Kind::kBoxCox, Transform::Kind::kNormalScore}) {
    const Posterior posterior = posterior_under(kind);
    const BlockEstimates estimates(posterior, blocks);
    const Matrix drawn = transpose(Simulation(posterior, {2000}).values(blocks));
    double ratio = 0;
    for (Index b = 0; b < blocks.size(); ++b) {
      std::vector<double> grades(drawn.columns());
      for (std::size_t k = 0; k < grades.size(); ++k) grades[k] = drawn(b, k);
      BOOST_TEST(estimates.mean[b] == mean_of(Prediction(posterior, points_of(blocks, {&b, 1})).mean),
                 tolerance(1e-9));
      BOOST_TEST(std::abs(mean_of(grades) - estimates.mean[b]) < 4 * std::sqrt(estimates.variance[b] / 2000));
      ratio += variance_of(grades) / estimates.variance[b] / 12;
    }
    BOOST_TEST(ratio == 1, tolerance(0.1));
  }
}

BOOST_AUTO_TEST_SUITE_END()
