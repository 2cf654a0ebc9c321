#include "libkrige/estimate/posterior.hpp"

#include <boost/test/unit_test.hpp>

#include "libkrige/core/random.hpp"
#include "libkrige/estimate/prediction.hpp"
#include "libkrige/kernel/expression.hpp"
#include "tests/reference.hpp"

BOOST_AUTO_TEST_SUITE(exact_posterior)
using namespace krige;
using boost::test_tools::tolerance;
using reference::Dense;
using reference::uniform_points;

Model model_of(const std::string& text, const Trend& trend = {}) {
  return {complete(parse_kernel(text), 2), trend};
}

Samples some_samples(std::size_t count) {
  return reference::draw_by_waves(1.5, 20, 0.1, uniform_points(count, 2, 100, 1), 1);
}

BOOST_AUTO_TEST_CASE(it_equals_the_bordered_kriging_system) {
  const Samples samples = some_samples(70);
  const Points& places = samples.sites.places;
  const Sites targets{uniform_points(40, 2, 130, 2)};
  reference::on_each_instruction_set([&] {
    for (const Trend& trend : {Trend{0}, Trend{1}, Trend{0, 0.0}}) {
      const Model model = model_of(
          "matern(sill=1, length=[30,10], azimuth=20) + brownian(sill=0.01, origin=[-9,-9]) + "
          "nugget(sill=0.1)",
          trend);
      const auto basis = [&](const Points& at) {
        return Dense(reference::basis(at, trend.degree).leftCols(trend.mean ? 0 : 1 + 2 * trend.degree));
      };
      const reference::Kriged expected =
          reference::krige(reference::covariance(model.kernel, places, places, true),
                           reference::covariance(model.kernel, places, targets.places, false),
                           reference::covariance(model.kernel, targets.places, targets.places, false),
                           basis(places), basis(targets.places), samples.values);
      const Posterior posterior(model, samples);
      const Gaussians found = posterior.predict(targets);
      const Matrix joint = posterior.covariance(targets, targets);
      for (Eigen::Index i = 0; i < 40; ++i) {
        BOOST_TEST(found.mean[i] == expected.mean[i], tolerance(1e-8));
        BOOST_TEST(found.variance[i] == expected.covariance(i, i), tolerance(1e-8));
        BOOST_TEST(found.nugget[i] == 0.1, tolerance(1e-8));
        BOOST_TEST(std::abs(joint(i, 39 - i) - expected.covariance(i, 39 - i)) < 1e-10);
      }
    }
  });
}

BOOST_AUTO_TEST_CASE(a_block_is_the_average_of_its_points) {
  const Posterior posterior(model_of("exponential(sill=1, length=20) + nugget(sill=0.1)", {2}),
                            some_samples(60));
  const Sites points{{2, {45, 50, 55, 50, 50, 58}}};
  const Gaussians block =
      posterior.predict({.places = {2, {50, 50}}, .supports = {{{2, {-5, 0, 5, 0, 0, 8}}}}});
  const Matrix joint = posterior.covariance(points, points);
  double mean = 0;
  double variance = 0;
  for (std::size_t k = 0; k < 9; ++k) {
    mean += posterior.predict(points).mean[k / 3] / 9;
    variance += joint(k / 3, k % 3) / 9;
  }
  BOOST_TEST(block.mean[0] == mean, tolerance(1e-9));
  BOOST_TEST(block.variance[0] == variance, tolerance(1e-9));
  BOOST_TEST(block.nugget[0] == 0);
}

BOOST_AUTO_TEST_CASE(slopes_are_honoured_and_predicted) {
  Samples samples = some_samples(30);
  samples.sites.directions.resize(60);
  samples.sites.directions[0] = 0.6;
  samples.sites.directions[1] = 0.8;
  samples.values[0] = 0.07;
  const Posterior posterior(model_of("matern(nu=2.5, sill=1, length=20) + nugget(sill=0.1)", {2}), samples);
  const double x = samples.sites.places[0][0];
  const double y = samples.sites.places[0][1];
  const Gaussians beside =
      posterior.predict({{2, {x + 0.006, y + 0.008, x - 0.006, y - 0.008, x + 0.01, y, x - 0.01, y}}});
  BOOST_TEST((beside.mean[0] - beside.mean[1]) / 0.02 == 0.07, tolerance(1e-4));
  BOOST_TEST(posterior.predict({{2, {x, y}}, {1, 0}}).mean[0] == (beside.mean[2] - beside.mean[3]) / 0.02,
             tolerance(1e-4));
  BOOST_CHECK_EXCEPTION((void)Posterior(model_of("exponential(sill=1, length=9)"), some_samples(9))
                            .predict({{2, {x, y}}, {1, 0}}),
                        Error, reference::mentions("exponential() is too rough"));
}

BOOST_AUTO_TEST_CASE(on_a_sample_it_gives_the_limit_from_nearby) {
  const Samples samples = some_samples(50);
  Sites beside = samples.sites;
  for (double& coordinate : beside.places.coordinates) coordinate += 1e-7;
  for (const char* kernel :
       {"exponential(sill=1, length=20) + nugget(sill=0.3)", "spherical(sill=1, range=40)"}) {
    const Posterior posterior(model_of(kernel), samples);
    const Prediction on(posterior, samples.sites);
    const Prediction near(posterior, beside);
    for (std::size_t i = 0; i < 50; ++i) {
      BOOST_TEST(on.variance[i] >= 0);
      BOOST_TEST(std::abs(on.mean[i] - near.mean[i]) + std::abs(on.variance[i] - near.variance[i]) < 1e-5);
    }
  }
}

BOOST_AUTO_TEST_CASE(replicates_are_solved_with_or_without_a_nugget) {
  for (const std::size_t count : {60, 900}) {
    Samples samples = some_samples(count);
    for (std::size_t i = 0; i < 10; ++i) {
      samples.sites.places[i][0] = 50 + 1e-9 * static_cast<double>(i);
      samples.sites.places[i][1] = 50;
      samples.values[i] = i % 2 == 0 ? 1 : 2;
    }
    for (const char* kernel :
         {"exponential(sill=1, length=5) + nugget(sill=0.01)", "exponential(sill=1, length=5)"}) {
      Sites targets{uniform_points(500, 2, 100, 3)};
      targets.places[0][0] = targets.places[0][1] = 50;
      const Gaussians found = Posterior(model_of(kernel), samples).predict(targets);
      BOOST_TEST(std::abs(found.mean[0] - 1.5) < 0.25);
      for (const double mean : found.mean) BOOST_TEST(std::abs(mean) < 5);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_singular_kernel_still_gives_a_usable_map) {
  for (const int count : {100, 1000}) {
    Samples samples;
    Sites between;
    for (int i = 0; i < count; ++i) {
      samples.sites.places.push_back(std::array<double, 2>{1.0 * i, 0});
      samples.values.push_back(std::sin(i / 15.0));
      between.places.push_back(std::array<double, 2>{i - 0.5, 0});
    }
    const Posterior posterior(model_of("sqexp(sill=1, range=50)"), samples);
    const Gaussians found = posterior.predict(between);
    for (int i = 0; i < count; ++i) BOOST_TEST(std::abs(found.mean[i] - std::sin((i - 0.5) / 15)) < 0.002);
    BOOST_TEST(posterior.jitter() > 0);
  }
}

BOOST_AUTO_TEST_CASE(a_target_with_no_place_or_drift_gets_no_answer) {
  Samples samples = some_samples(500);
  samples.sites.drifts = {uniform_points(500, 1, 1, 7).coordinates};
  const Gaussians found = Posterior(model_of("matern(sill=1, length=20) + nugget(sill=0.1)"), samples)
                              .predict({.places = {2, {5, 5, NAN, 5, 5, 5}}, .drifts = {{NAN, 1, 1}}});
  BOOST_TEST((std::isnan(found.mean[0]) && std::isnan(found.variance[0]) && std::isnan(found.mean[1])));
  BOOST_TEST(std::isfinite(found.mean[2]));
}

BOOST_AUTO_TEST_SUITE_END()
