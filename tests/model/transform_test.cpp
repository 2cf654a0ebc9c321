#include "libkrige/model/transform.hpp"

#include <boost/test/unit_test.hpp>

#include "libkrige/core/error.hpp"
#include "libkrige/core/normal.hpp"
#include "libkrige/core/random.hpp"
#include "libkrige/core/statistics.hpp"
#include "libkrige/model/scores.hpp"
#include "tests/reference.hpp"

BOOST_AUTO_TEST_SUITE(transforms)
using namespace krige;
using boost::test_tools::tolerance;
using Kind = Transform::Kind;

std::pair<double, double> moments(const Transform& transform, double mean, double variance) {
  transform.to_data_moments({&mean, 1}, {&variance, 1});
  return {mean, variance};
}

std::vector<double> skewed_values() {
  Random random(3);
  std::vector<double> values(500);
  for (double& value : values) value = std::max(0.5, std::exp(random.normal()));
  return values;
}

BOOST_AUTO_TEST_CASE(the_log_normal_has_its_known_moments) {
  const Transform log{Kind::kLog};
  BOOST_TEST(moments(log, 0, 1).first == 1.649, tolerance(1e-3));
  BOOST_TEST(moments(log, 0, 1).second == 4.671, tolerance(1e-3));
  BOOST_TEST(log.backward(0) == 1);
  BOOST_TEST(moments(log, log.gaussian_mean(5, 0.7), 0.7).first == 5, tolerance(1e-9));
}

BOOST_AUTO_TEST_CASE(a_step_in_normal_scores_is_integrated_wherever_it_falls) {
  std::vector<double> zeros_and_ones(1000);
  std::fill_n(zeros_and_ones.begin(), 200, 1);
  const Transform scores = normal_scores(zeros_and_ones, {}, 0, 1);
  reference::on_each_instruction_set([&] {
    for (const double deviation : {1e-5, 0.01, 0.3, 1.0}) {
      for (int k = -20; k <= 20; ++k) {
        const double centre = scores.forward(0.5) + 0.093 * k * deviation;
        std::vector<double> values(4000);
        for (std::size_t i = 0; i < values.size(); ++i)
          values[i] =
              scores.backward(centre + deviation * normal_quantile((static_cast<double>(i) + 0.5) / 4000));
        const auto [mean, variance] = moments(scores, centre, deviation * deviation);
        BOOST_TEST(std::abs(mean - mean_of(values)) < 0.002);
        BOOST_TEST(variance == variance_of(values), tolerance(0.03));
      }
    }
  });
}

BOOST_AUTO_TEST_CASE(a_block_varies_as_the_mean_of_its_points_does) {
  std::vector<double> mostly_zeros = skewed_values();
  for (double& value : mostly_zeros) value = value < 2 ? 0 : value;
  for (const auto& [each, allowed] : {std::pair{Transform{Kind::kLog}, 0.01},
                                      {Transform{Kind::kBoxCox, 0.3, 0.2}, 0.01},
                                      {normal_scores(skewed_values()), 0.02},
                                      {normal_scores(mostly_zeros, {}, 0), 0.03}}) {
    const Transform& transform = each;
    const auto near = tolerance(allowed);
    for (const double share : {0.05, 0.5, 0.9}) {
      std::vector<double> grades(4000);
      for (std::size_t k = 0; k < grades.size(); ++k) {
        const double block = std::sqrt(0.5 * share) * normal_quantile((static_cast<double>(k) + 0.5) / 4000);
        grades[k] = moments(transform, 0.2 + block, 0.5 * (1 - share)).first;
      }
      reference::on_each_instruction_set([&] {
        double mean = 0.2;
        double variance = 0.5;
        transform.to_data_moments({&mean, 1}, {&variance, 1}, {&share, 1});
        BOOST_TEST(variance == variance_of(grades), near);
      });
    }
  }
}

BOOST_AUTO_TEST_CASE(moments_and_chances_agree_with_monte_carlo) {
  for (const Transform& transform :
       {Transform{Kind::kBoxCox, 0.3, 0.2}, Transform{Kind::kBoxCox, 1}, normal_scores(skewed_values())}) {
    Random random(4);
    std::vector<double> draws(400000);
    for (double& value : draws) value = transform.backward(0.2 + 0.9 * random.normal());
    const auto above = std::count_if(draws.begin(), draws.end(), [](double value) { return value > 0.5; });
    BOOST_TEST(transform.chance_above(0.5, 0.2, 0.81) == static_cast<double>(above) / 400000,
               tolerance(0.005));
    reference::on_each_instruction_set([&] {
      BOOST_TEST(moments(transform, 0.2, 0.81).first == mean_of(draws), tolerance(0.005));
      BOOST_TEST(moments(transform, 0.2, 0.81).second == variance_of(draws), tolerance(0.03));
    });
  }
}

BOOST_AUTO_TEST_CASE(normal_scores_invert_and_keep_the_mean_and_the_share_on_a_floor) {
  const std::vector<double> values = skewed_values();
  const Transform scores = normal_scores(values, {}, 0.5);
  for (const double value : values)
    BOOST_TEST(scores.backward(scores.forward(value)) == value, tolerance(1e-9));
  BOOST_TEST(moments(scores, 0, 1).first == mean_of(values), tolerance(0.03));
  BOOST_TEST(1 - scores.chance_above(0.5, 0, 1) == static_cast<double>(std::ranges::count(values, 0.5)) / 500,
             tolerance(0.05));
}

BOOST_AUTO_TEST_CASE(rounded_values_make_no_terraces) {
  std::vector<double> values = skewed_values();
  for (double& value : values) value = std::ceil(value);
  const Transform scores = normal_scores(values);
  for (int k = -5; k < 20; ++k) BOOST_TEST(scores.backward(0.1 * k) < scores.backward(0.1 * (k + 1)));
}

BOOST_AUTO_TEST_CASE(a_floor_and_a_ceiling_are_part_of_the_distribution) {
  for (Transform transform : {Transform{}, Transform{Kind::kLog, 0, 0.3}, Transform{Kind::kBoxCox, 0.4, 0.2},
                              normal_scores(skewed_values())}) {
    transform.floor = 0.6;
    transform.ceiling = 1.8;
    std::vector<double> values(20000);
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = transform.backward(0.4 + 0.8 * normal_quantile((static_cast<double>(i) + 0.5) / 20000));
    reference::on_each_instruction_set([&] {
      BOOST_TEST(moments(transform, 0.4, 0.64).first == mean_of(values), tolerance(0.003));
      BOOST_TEST(moments(transform, 0.4, 0.64).second == variance_of(values), tolerance(0.02));
    });
  }
}

BOOST_AUTO_TEST_CASE(a_negative_value_has_no_log) {
  const Samples samples{{{1, {0, 1, 2}}}, {3, -4, 5}, {}, {}, {10, 20, 30}};
  BOOST_CHECK_EXCEPTION(Transform{Kind::kLog}.check(samples), Error,
                        reference::mentions("Row 20 has the value -4"));
}

BOOST_AUTO_TEST_CASE(crps_equals_its_definition) {
  for (const Transform& transform : {Transform{}, Transform{Kind::kLog}}) {
    Random random(6);
    double expected = 0;
    for (int k = 0; k < 400000; ++k) {
      const double draw = transform.backward(0.5 + 0.6 * random.normal());
      expected +=
          (std::abs(draw - 2.5) - std::abs(draw - transform.backward(0.5 + 0.6 * random.normal())) / 2) /
          400000;
    }
    BOOST_TEST(score(Outcomes(transform, {{{1, {0}}}, {2.5}}, {0.5}, {0.36})).crps == expected,
               tolerance(0.01));
  }
}

BOOST_AUTO_TEST_SUITE_END()
