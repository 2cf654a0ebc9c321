#include "libkrige/model/fit.hpp"

#include <boost/test/unit_test.hpp>

#include "libkrige/core/parallel.hpp"
#include "libkrige/core/random.hpp"
#include "libkrige/kernel/expression.hpp"
#include "tests/reference.hpp"

BOOST_AUTO_TEST_SUITE(fitting)
using namespace krige;
using boost::test_tools::tolerance;
using reference::mentions;
using reference::uniform_points;

Samples field(std::size_t count, std::uint64_t seed = 1) {
  return reference::draw_by_waves(1.5, 100, 0.1, uniform_points(count, 2, 1000, seed), seed);
}

Fit fit_kernel(const Samples& samples, const std::string& text) {
  return fit(samples, {.kernel = parse_kernel(text)});
}

bool says(const std::vector<std::string>& sentences, const std::string& words) {
  return std::any_of(sentences.begin(), sentences.end(),
                     [&](const std::string& text) { return text.find(words) != std::string::npos; });
}

void check_recovers(const Fit& found, const std::vector<double>& truth) {
  BOOST_TEST(found.converged);
  BOOST_REQUIRE(found.estimates.size() == truth.size());
  for (std::size_t k = 0; k < truth.size(); ++k) {
    const Estimate& estimate = found.estimates[k];
    BOOST_TEST(std::abs(estimate.value - truth[k]) < 3.5 * estimate.standard_error,
               to_string(found.model.kernel) << ", unknown " << k);
    BOOST_TEST(estimate.standard_error < 0.6 * truth[k]);
  }
}

BOOST_AUTO_TEST_CASE(both_methods_recover_the_truth_and_agree) {
  const Samples samples = field(1500);
  const Fit exact = fit_kernel(samples, "matern() + nugget()");
  const Fit vecchia = fit(samples, {.kernel = matern() + nugget(), .method = Method::kVecchia});
  BOOST_TEST((exact.method == Method::kExact));
  check_recovers(exact, {1, 100, 0.1});
  for (std::size_t k = 0; k < 3; ++k) {
    BOOST_TEST(std::abs(vecchia.estimates[k].value - exact.estimates[k].value) <
               exact.estimates[k].standard_error / 2);
    BOOST_TEST(vecchia.estimates[k].standard_error == exact.estimates[k].standard_error, tolerance(0.3));
  }
}

BOOST_AUTO_TEST_CASE(smoothness_and_two_structures_are_recovered) {
  check_recovers(fit_kernel(reference::draw(parse_kernel("matern(nu=0.8, sill=2, length=80)"),
                                            uniform_points(500, 2, 1000, 2), 3),
                            "matern(nu=?)"),
                 {2, 80, 0.8});
  const Samples nested =
      reference::draw(parse_kernel("exponential(sill=1, length=15) + sqexp(sill=3, length=120)"),
                      uniform_points(800, 2, 1000, 2), 4);
  check_recovers(fit_kernel(nested, "exponential() + sqexp()"), {1, 15, 3, 120});
}

BOOST_AUTO_TEST_CASE(anisotropy_is_recovered_in_two_and_three_dimensions) {
  const Kernel flat = parse_kernel("exponential(sill=1, length=[200,50], azimuth=120)");
  check_recovers(
      fit_kernel(reference::draw(flat, uniform_points(500, 2, 1000, 5), 5), "exponential(anisotropic)"),
      {1, 200, 50, 120});
  const Kernel solid =
      parse_kernel("exponential(sill=1, length=[600,200,60], azimuth=30, plunge=30, roll=40)");
  check_recovers(
      fit_kernel(reference::draw(solid, uniform_points(700, 3, 600, 6), 6), "exponential(anisotropic)"),
      {1, 600, 200, 60, 30, 30, 40});
}

BOOST_AUTO_TEST_CASE(every_shape_fits) {
  const Samples samples = field(200);
  const double nugget_alone = fit_kernel(samples, "nugget()").log_likelihood;
  for (const ShapeInfo& shape : all_shapes()) {
    if (shape.shape == Shape::kShared) continue;  // These samples lie on no lines.
    const Fit found = fit(samples, {.kernel = make_kernel(shape.shape) + nugget()});
    BOOST_TEST(found.converged, shape.name);
    const bool is_local = shape.argument == Argument::kLag || shape.argument == Argument::kTriangle;
    BOOST_TEST(found.log_likelihood > nugget_alone + (is_local ? 30 : -0.01), shape.name);
    BOOST_TEST(fit_kernel(samples, to_string(found.model.kernel)).log_likelihood == found.log_likelihood,
               tolerance(1e-9));
  }
}

BOOST_AUTO_TEST_CASE(crowds_of_replicates_do_not_bias_vecchia) {
  Points places;
  for (int reading = 0; reading < 50; ++reading) places.push_back(uniform_points(30, 2, 600, 3).coordinates);
  const Samples samples = reference::draw_by_waves(1.5, 100, 0.25, places, 3);
  const Fit exact = fit_kernel(samples, "matern() + nugget()");
  const Fit vecchia = fit(samples, {.kernel = matern() + nugget(), .method = Method::kVecchia});
  for (std::size_t k = 0; k < 3; ++k) {
    BOOST_TEST(std::abs(vecchia.estimates[k].value - exact.estimates[k].value) <
               exact.estimates[k].standard_error);
  }
}

BOOST_AUTO_TEST_CASE(row_order_and_threads_change_nothing) {
  const Samples samples = field(3000);
  std::vector<Index> reversed = all_rows(3000);
  std::reverse(reversed.begin(), reversed.end());
  const std::string expected = to_string(fit_kernel(samples, "matern() + nugget()").model.kernel);
  const int threads = thread_count();
  set_thread_count(threads + 1);
  BOOST_TEST(to_string(fit_kernel(samples.subset(reversed), "matern() + nugget()").model.kernel) == expected);
  set_thread_count(threads);
}

BOOST_AUTO_TEST_CASE(shifted_and_scaled_data_give_the_same_fit_shifted_and_scaled) {
  for (const std::size_t count : {150, 2500}) {
    const Samples samples = field(count);
    const Fit plain = fit_kernel(samples, "matern() + nugget()");
    for (const double scale : {1e-7, 1e6}) {
      Samples moved = samples;
      for (double& coordinate : moved.sites.places.coordinates) coordinate += 1e7;
      for (double& value : moved.values) value = scale * (value + 1000);
      const Fit found = fit_kernel(moved, "matern() + nugget()");
      for (std::size_t k = 0; k < 3; ++k) {
        BOOST_TEST(found.estimates[k].value / (k == 1 ? 1 : scale * scale) == plain.estimates[k].value,
                   tolerance(1e-5));
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(hopeless_samples_are_refused_with_the_reason) {
  const FitOptions named{.names = {.value = "zinc"}};
  BOOST_CHECK_EXCEPTION(fit({}, named), Error, mentions("No sample has a number for zinc"));
  BOOST_CHECK_EXCEPTION(fit({{{2, {1, 2}}}, {3}}, named), Error, mentions("Only one sample has zinc"));
  BOOST_CHECK_EXCEPTION(fit({{{2, {1, 2, 1, 2}}}, {3, 4}}, named), Error, mentions("at one place"));
  BOOST_CHECK_EXCEPTION(fit({{{2, {1, 2, 3, 4}}}, {3, 3}}, named), Error, mentions("constant value 3"));
  BOOST_CHECK_EXCEPTION(fit({{{2, {1, 2, 3, 4}}}, {3, 4}}, named), Error, mentions("too few"));
  BOOST_CHECK_EXCEPTION(fit({{{2, {1, 2, 3, 4}}}, {3, 4}, {1, -1}}), Error,
                        mentions("Row 2 has an error of -1"));
  Samples slopes = field(20);
  slopes.sites.directions.assign(40, 1);
  BOOST_CHECK_EXCEPTION(fit_kernel(slopes, "sqexp() + spherical()"), Error,
                        mentions("spherical() is too rough"));
}

BOOST_AUTO_TEST_CASE(what_cannot_be_told_is_dropped_with_a_word) {
  Samples line = field(80);
  for (std::size_t i = 0; i < line.size(); ++i) line.sites.places[i][1] = 2 * line.sites.places[i][0];
  const Fit along = fit(line, {.kernel = matern({.anisotropic = true}) + nugget(), .trend_degree = 1});
  BOOST_TEST(says(along.notes, "on one line"));
  BOOST_TEST(says(along.warnings, "collinear"));

  Samples level = reference::draw_by_waves(1.5, 100, 0.1, uniform_points(150, 3, 1000, 1), 1);
  for (std::size_t i = 0; i < level.size(); ++i) level.sites.places[i][2] = 40;
  BOOST_TEST(says(fit_kernel(level, "matern(anisotropic) + nugget()").notes, "one elevation"));
}

BOOST_AUTO_TEST_CASE(a_parameter_on_a_bound_and_any_jitter_are_reported) {
  Samples plane = field(100);
  Random random(1);
  for (std::size_t i = 0; i < plane.size(); ++i)
    plane.values[i] = plane.sites.places[i][0] + 0.01 * random.normal();
  BOOST_TEST(says(fit_kernel(plane, "matern() + nugget()").warnings, "bound"));

  Samples dense{{{1, {}}}, {}};
  for (int i = 0; i < 100; ++i) {
    dense.sites.places.coordinates.push_back(i);
    dense.values.push_back(std::sin(i / 15.0));
  }
  const Fit smooth = fit_kernel(dense, "sqexp(range=50)");
  BOOST_TEST(smooth.model.jitter > 0);
  BOOST_TEST(says(smooth.warnings, "jitter"));
}

BOOST_AUTO_TEST_CASE(priors_keep_fifteen_samples_sensible) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Fit found = fit(field(15, seed), {.kernel = matern() + nugget(), .priors = true});
    BOOST_TEST((found.estimates[1].value > 25 && found.estimates[1].value < 600), found.estimates[1].value);
    BOOST_TEST(found.estimates[2].value > 0.005);
  }
  BOOST_TEST(fit_kernel(field(15), "matern(length=?333~1.01) + nugget()").estimates[1].value == 333,
             tolerance(0.01));
}

BOOST_AUTO_TEST_CASE(drifts_batches_and_known_errors_are_estimated) {
  Samples samples = field(600);
  Random random(8);
  samples.sites.drifts.resize(1);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    samples.sites.drifts[0].push_back(random.normal());
    samples.sites.batches.push_back(static_cast<int>(i % 2));
    samples.errors.push_back(i % 3 == 0 ? 2 : 0);
    samples.values[i] +=
        3 * samples.sites.drifts[0][i] + 4.0 * samples.sites.batches[i] + samples.errors[i] * random.normal();
  }
  const Fit found = fit_kernel(samples, "matern() + nugget()");
  check_recovers(found, {1, 100, 0.1});
  BOOST_TEST(found.coefficients.at(1).value == 3, tolerance(0.03));
  BOOST_TEST(found.coefficients.at(2).value == 2, tolerance(0.05));
}

BOOST_AUTO_TEST_SUITE_END()
