#include "libkrige/geometry/faults.hpp"

#include <Eigen/Eigenvalues>
#include <boost/test/unit_test.hpp>

#include "libkrige/core/random.hpp"
#include "libkrige/estimate/blocks.hpp"
#include "libkrige/kernel/covariance.hpp"
#include "libkrige/kernel/expression.hpp"
#include "libkrige/simulate/simulation.hpp"
#include "tests/reference.hpp"

BOOST_AUTO_TEST_SUITE(faults)
using namespace krige;
using reference::Dense;
using reference::uniform_points;

const Kernel kKernel = complete(parse_kernel("matern(sill=1, length=300, nu=1.5) + nugget(sill=0.01)"), 2);
const Points kSurvey = uniform_points(300, 2, 1000, 1);

std::shared_ptr<const Faults> traced(const std::vector<std::vector<double>>& corners) {
  std::vector<Points> lines;
  lines.reserve(corners.size());
  for (const auto& line : corners) lines.push_back({2, line});
  return std::make_shared<const Faults>(lines, kSurvey);
}

double correlation_across(const std::shared_ptr<const Faults>& faults, std::vector<double> a,
                          std::vector<double> b) {
  return Covariance(kKernel, 2, false, {}, faults).between({{2, std::move(a)}}, {{2, std::move(b)}})(0, 0);
}

BOOST_AUTO_TEST_CASE(hundreds_of_bent_and_crossing_lines_keep_the_covariance_valid) {
  Random random(2);
  std::vector<std::vector<double>> lines{{300, 300, 600, 350, 400, 600, 300, 300}, {-10, 500, 1010, 500}};
  for (const std::size_t count : {8UL, 200UL}) {
    while (lines.size() < count) {
      std::vector line{1000 * random.uniform(), 1000 * random.uniform()};
      for (std::size_t k = 0; k < 8; ++k) line.push_back(line[k] + 60 * random.normal());
      lines.push_back(line);
    }
    const Matrix found = Covariance(kKernel, 2, false, {}, traced(lines)).between({kSurvey}, {kSurvey});
    const Dense dense =
        Dense::NullaryExpr(300, 300, [&](Eigen::Index i, Eigen::Index j) { return found(i, j); });
    BOOST_TEST((dense - dense.transpose()).norm() < 1e-12);
    BOOST_TEST((dense.diagonal().array() - 1).abs().maxCoeff() < 1e-12);
    BOOST_TEST(Eigen::SelfAdjointEigenSolver<Dense>(dense, Eigen::EigenvaluesOnly).eigenvalues()(0) > -1e-10);
  }
}

BOOST_AUTO_TEST_CASE(a_line_cuts_the_ground_beside_it_and_not_beyond_its_tips) {
  const auto bent = traced({{500, 200, 500, 500}, {700, 800, 500, 500}});
  BOOST_TEST(bent->traces().size() == 1U);
  BOOST_TEST(correlation_across(bent, {499, 400}, {501, 400}) < 1e-3);
  BOOST_TEST(correlation_across(bent, {499, 500}, {501, 500}) < 1e-3);
  BOOST_TEST(correlation_across(bent, {499, 150}, {501, 150}) > 0.999);
  BOOST_TEST(correlation_across(bent, {599, 500}, {601, 500}) > 0.999);  // The chord between its tips.
  BOOST_TEST(bent->lift(0, 499.99, 500) - bent->lift(0, 500.01, 500) > 0.95);
  BOOST_TEST(bent->lift(0, 499.99, 205) - bent->lift(0, 500.01, 205) < 0.05);

  const auto branch =
      traced({{-5, 500, 1005, 500}, {500, 500, 500, 1005}, {100, 100, 200, 100, 150, 200, 100, 100}});
  BOOST_TEST(correlation_across(branch, {100, 300}, {300, 700}) < 1e-12);
  BOOST_TEST(correlation_across(branch, {499, 502}, {501, 502}) < 1e-12);  // An end on a line is no tip.
  BOOST_TEST(correlation_across(branch, {150, 101}, {150, 99}) < 1e-12);
  BOOST_TEST(
      correlation_across(branch, {400, 490}, {600, 490}) == correlation_across({}, {400, 490}, {600, 490}),
      boost::test_tools::tolerance(1e-12));
}

BOOST_AUTO_TEST_CASE(a_block_is_the_average_of_its_points) {
  const Model model{kKernel, {.faults = traced({{500, 200, 500, 800}})}};
  const Posterior posterior(model, reference::draw(kKernel, kSurvey, 3));
  const Sites block{{2, {490, 500}}, {}, {block_support(std::vector{90.0, 90.0}, std::vector{3UL, 3UL})}};
  const Sites points = points_of(block, all_rows(1));
  const Matrix joint = posterior.covariance(points, points);
  const Gaussians each = posterior.predict(points);
  double mean = 0, variance = 0;
  for (std::size_t i = 0; i < 9; ++i) {
    mean += each.mean[i] / 9;
    for (std::size_t j = 0; j < 9; ++j) variance += joint(i, j) / 81;
  }
  BOOST_TEST(std::abs(posterior.predict(block).mean[0] - mean) < 1e-8);
  BOOST_TEST(std::abs(posterior.predict(block).variance[0] - variance) < 1e-8);
}

BOOST_AUTO_TEST_CASE(realisations_have_the_posterior_covariance) {
  const Model model{kKernel, {.faults = traced({{500, 200, 500, 800}, {0, 100, 1000, 300}})}};
  const Posterior posterior(model, reference::draw(kKernel, uniform_points(20, 2, 1000, 4), 5));
  const Sites targets{{2, {490, 500, 510, 500, 450, 520, 490, 850, 510, 850, 200, 130, 200, 150}}};
  const std::size_t count = 1000;
  const RowMajor drawn = Simulation(Mixture(posterior), {.count = count}).ground(targets);
  const Matrix joint = posterior.covariance(targets, targets);
  const std::vector<double> mean = posterior.predict(targets).mean;
  for (std::size_t i = 0; i < mean.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      double sum = 0;
      for (std::size_t k = 0; k < count; ++k) sum += (drawn(k, i) - mean[i]) * (drawn(k, j) - mean[j]);
      BOOST_TEST(std::abs(sum / count - joint(i, j)) < 0.18 * std::sqrt(joint(i, i) * joint(j, j)));
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
