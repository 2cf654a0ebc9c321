#include <boost/test/unit_test.hpp>
#include <numeric>

#include "libkrige/core/random.hpp"
#include "libkrige/core/statistics.hpp"
#include "libkrige/estimate/prediction.hpp"
#include "libkrige/kernel/expression.hpp"
#include "libkrige/model/fit.hpp"
#include "tests/reference.hpp"

BOOST_AUTO_TEST_SUITE(model_choice)
using namespace krige;
using reference::uniform_points;
using Kind = Transform::Kind;

Samples ground(const std::string& kernel, std::size_t count,
               const std::function<double(double)>& warp = std::identity()) {
  Samples samples = reference::draw(parse_kernel(kernel), uniform_points(count, 2, 1000, 1), 2);
  for (double& value : samples.values) value = warp(value);
  return samples;
}

const std::string kPlain = "exponential(sill=1, length=80) + nugget(sill=0.1)";

BOOST_AUTO_TEST_CASE(plain_ground_gets_a_plain_model) {
  const Fit found = fit(ground(kPlain, 400));
  BOOST_TEST((found.model.transform == Transform()));
  BOOST_TEST(found.estimates.size() == 3U);
  BOOST_TEST(found.model.kernel.factors()[0]->scales.size() == 1U);
  BOOST_TEST(found.runners_up.at(0).shortfall >= 0);
}

BOOST_AUTO_TEST_CASE(skewed_ground_gets_its_transform) {
  BOOST_TEST(
      (fit(ground(kPlain, 400, [](double z) { return std::exp(z); })).model.transform.kind == Kind::kLog));
  const Samples squared = ground(kPlain, 600, [](double z) { return std::pow(4 + z, 2); });
  BOOST_TEST(std::abs(fit(squared, {.kernel = exponential() + nugget(), .transform = Kind::kBoxCox})
                          .model.transform.lambda -
                      0.5) < 0.2);
}

BOOST_AUTO_TEST_CASE(anisotropy_a_second_structure_and_a_trend_are_found) {
  const Fit stretched = fit(ground("matern(sill=1, length=[200,50], azimuth=30) + nugget(sill=0.05)", 300));
  BOOST_TEST(std::abs(stretched.model.kernel.factors()[0]->angles[0].number() - 30) < 8);

  const Fit nested =
      fit(ground("exponential(sill=0.3, length=15) + sqexp(sill=4, length=150) + nugget(sill=0.01)", 1200));
  BOOST_TEST(nested.model.kernel.factors().size() == 3U, to_string(nested.model.kernel));

  Samples tilted = ground(kPlain, 300);
  for (std::size_t i = 0; i < tilted.size(); ++i) tilted.values[i] += (tilted.sites.places[i][0] - 500) / 50;
  BOOST_TEST(fit(tilted).model.trend.degree == 1);
}

BOOST_AUTO_TEST_CASE(a_pilot_of_few_rows_does_not_hide_a_second_structure) {
  const Points places = uniform_points(6000, 2, 1000, 1);
  Samples samples = reference::draw_by_waves(1.5, 150, 0.05, places, 2);
  const Samples rough = reference::draw_by_waves(0.5, 8, 0, places, 3);
  for (std::size_t i = 0; i < samples.size(); ++i) samples.values[i] += 0.4 * rough.values[i];
  const Fit chosen = fit(samples);
  BOOST_TEST(chosen.model.kernel.factors().size() == 3U, to_string(chosen.model.kernel));
  const Fit given =
      fit(samples, {.kernel = exponential() + matern() + nugget(), .likelihood = Likelihood::kRestricted});
  BOOST_TEST(chosen.log_likelihood > given.log_likelihood - 3);
}

BOOST_AUTO_TEST_CASE(pure_noise_is_called_so_with_its_outliers) {
  Samples noise = ground("nugget(sill=1)", 300);
  noise.values[17] = 9;
  for (const FitOptions& options : {FitOptions{}, FitOptions{.kernel = matern() + nugget()}}) {
    const Fit found = fit(noise, options);
    BOOST_TEST(found.pure_noise, to_string(found.model.kernel));
    BOOST_TEST(found.outliers.at(0).id == 18);
  }
}

BOOST_AUTO_TEST_CASE(zeros_get_a_model_with_no_negative_grades) {
  Samples spike = ground(kPlain, 100, [](double /*z*/) { return 0; });
  spike.values[5] = 100;
  BOOST_TEST(fit(spike).pure_noise);
  for (const Samples& samples :
       {spike, ground(kPlain, 300, [](double z) { return std::pow(std::max(z, 0.0), 2); })}) {
    const Prediction prediction(Posterior(fit(samples).model, samples), {uniform_points(2000, 2, 1000, 9)});
    const std::vector<double> lower = prediction.quantile(0.025);
    BOOST_TEST(*std::min_element(lower.begin(), lower.end()) >= 0);
    BOOST_TEST(*std::min_element(prediction.mean.begin(), prediction.mean.end()) >= 0);
    const double total = std::accumulate(samples.values.begin(), samples.values.end(), 0.0) /
                         static_cast<double>(samples.size());
    BOOST_TEST(std::accumulate(prediction.mean.begin(), prediction.mean.end(), 0.0) / 2000 == total,
               boost::test_tools::tolerance(0.3));
  }
}

BOOST_AUTO_TEST_CASE(a_gross_value_is_named_and_does_not_spread) {
  Samples samples = ground(kPlain, 200, [](double z) { return std::exp(z / 2); });
  samples.values[16] = 1e6;
  const Fit found = fit(samples);
  BOOST_TEST(found.warnings.back().find("row 17 (1e+06)") != std::string::npos);
  std::vector<double> means =
      Prediction(Posterior(found.model, samples), {uniform_points(400, 2, 1000, 9)}).mean;
  std::sort(means.begin(), means.end());
  BOOST_TEST(means[370] < 10);
}

BOOST_AUTO_TEST_CASE(heavy_tails_do_not_hide_a_plain_structure) {
  Samples samples = ground(kPlain, 600);
  for (const std::size_t row : {3, 30, 300}) samples.values[row] += 20;
  BOOST_TEST(!fit(samples, {.transform = Kind::kNone}).pure_noise);
}

BOOST_AUTO_TEST_CASE(a_few_rough_holes_do_not_pass_for_anisotropy) {
  // Layered ground under 49 vertical holes. Eight flat ones, drilled eastward, find wild values.
  Points places{3, {}};
  std::vector<int> holes;
  for (int hole = 0; hole < 57; ++hole) {
    for (int k = 0; k < 20; ++k) {
      const auto [row, column] = std::div(hole, 7);
      places.push_back(hole < 49 ? std::array{50.0 * column, 50.0 * row, 3.0 * k}
                                 : std::array{110 + 3.0 * k, 40.0 * (hole - 49) + 7, 31.0});
      holes.push_back(hole);
    }
  }
  const std::size_t count = places.size();
  for (int k = 0; k < 200; ++k) {
    Random random(k);
    places.push_back(std::array{random.uniform(0, 300), random.uniform(0, 300), random.uniform(0, 57)});
  }
  const Samples truth = reference::draw(
      parse_kernel("exponential(sill=1, length=[120,120,25]) + nugget(sill=0.01)"), places, 4);
  Samples samples = truth.subset(all_rows(count));
  samples.groups = holes;
  for (std::size_t i = 0; i < count; ++i) samples.values[i] += holes[i] < 49 ? 0 : 2.5 * Random(i).normal();

  const Fit found = fit(samples, {.transform = Kind::kNone});
  const std::vector<double> means = Posterior(found.model, samples).predict(truth.sites).mean;
  const auto between = [&](const std::vector<double>& values) { return std::span(values).subspan(count); };
  std::vector<double> errors = means;
  for (std::size_t i = 0; i < errors.size(); ++i) errors[i] -= truth.values[i];
  BOOST_TEST(variance_of(between(errors)) < 0.6 * variance_of(between(truth.values)),
             to_string(found.model.kernel));
}

BOOST_AUTO_TEST_CASE(samples_along_a_road_get_no_slope_across_it) {
  for (const bool is_skewed : {false, true}) {
    Samples samples = ground("nugget(sill=0.1)", 40);
    for (std::size_t i = 0; i < 40; ++i) {
      const double along = samples.sites.places[i][0];
      samples.sites.places[i][1] = std::round(0.7 * along);
      samples.values[i] =
          is_skewed ? std::exp(along / 250 + samples.values[i]) : along / 250 + samples.values[i];
    }
    const Prediction beside(Posterior(fit(samples).model, samples), {{2, {500, 450}}});
    BOOST_TEST(std::abs(beside.mean[0] - (is_skewed ? 8 : 2)) < (is_skewed ? 4 : 0.6));
  }
}

BOOST_AUTO_TEST_CASE(exact_slopes_need_no_kernel_to_be_given) {
  Samples samples{{uniform_points(40, 2, 10, 1), std::vector<double>(80)}, {}};
  for (std::size_t i = 0; i < 40; ++i) {
    const double x = samples.sites.places[i][0];
    samples.sites.directions[2 * i] = static_cast<double>(i % 2);
    samples.values.push_back(i % 2 == 0 ? std::sin(x / 2) : std::cos(x / 2) / 2);
  }
  BOOST_TEST(std::abs(Posterior(fit(samples).model, samples).predict({{2, {4, 5}}}).mean[0] - std::sin(2)) <
             0.05);
}

BOOST_AUTO_TEST_CASE(many_coordinates_each_get_a_length) {
  Samples samples{{uniform_points(150, 12, 1, 3)}, {}};
  for (std::size_t i = 0; i < 150; ++i) {
    samples.values.push_back(std::sin(5 * samples.sites.places[i][3]) + 0.05 * Random(i).normal());
    samples.sites.places[i][3] *= 1000;
  }
  const std::vector<double> lengths = fit(samples).model.kernel.factors()[0]->lengths();
  BOOST_TEST(lengths.at(3) / 1000 < lengths.at(4) / 3);
}

BOOST_AUTO_TEST_SUITE_END()
