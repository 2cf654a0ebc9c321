#include "libkrige/model/detail/likelihood.hpp"

#include <boost/test/unit_test.hpp>

#include "libkrige/kernel/expression.hpp"
#include "libkrige/kernel/unknowns.hpp"
#include "libkrige/model/detail/exact_solver.hpp"
#include "libkrige/model/detail/leave_out.hpp"
#include "libkrige/model/detail/vecchia_solver.hpp"
#include "tests/reference.hpp"

BOOST_AUTO_TEST_SUITE(likelihoods)
using namespace krige;
using boost::test_tools::tolerance;

Samples noisy_samples(std::size_t count, std::size_t dims) {
  return reference::draw_by_waves(1.5, 3, 0.1, reference::uniform_points(count, dims, 10, 1), 2);
}

Evaluation evaluate(const Samples& samples, const Model& model, std::size_t neighbours, Likelihood kind) {
  const OrderedSamples ordered(samples);
  const Observations observations(ordered, model);
  const Covariance covariance(model.kernel, ordered.dims(), true);
  const std::optional<Sums> sums = neighbours == 0
                                       ? ExactSolver().sums(observations, covariance, model.jitter)
                                       : VecchiaSolver(OrderedSearch(observations.sites().places, {}),
                                                       all_rows(samples.size()), neighbours)
                                             .sums(observations, covariance, model.jitter);
  BOOST_REQUIRE(sums.has_value());
  return log_likelihood(*sums, observations.basis.size(), kind);
}

void check_gradient(const Samples& samples, const Model& model, double step, double allowed) {
  for (const std::size_t neighbours : {0, 9}) {
    for (const Likelihood kind : {Likelihood::kMaximum, Likelihood::kRestricted}) {
      const Evaluation at = evaluate(samples, model, neighbours, kind);
      BOOST_REQUIRE(!at.gradient.empty());
      for (std::size_t k = 0; k < at.gradient.size(); ++k) {
        const auto moved = [&](double by) {
          std::vector<double> point = search_coordinates(model.kernel);
          point[k] += by;
          Model there = model;
          there.kernel = freeze(at_coordinates(model.kernel, point));
          return evaluate(samples, there, neighbours, kind).value;
        };
        const double difference = (moved(step) - moved(-step)) / (2 * step);
        BOOST_TEST(std::abs(at.gradient[k] - difference) < allowed * (1 + std::abs(difference)),
                   to_string(model.kernel)
                       << ", unknown " << k << ": " << at.gradient[k] << " against " << difference);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(both_solvers_equal_a_dense_solve) {
  Samples samples = noisy_samples(43, 2);
  samples.errors.assign(43, 0.2);
  const Kernel kernel = complete(
      parse_kernel(
          "matern(sill=1, length=3) * sqexp(length=8) + exponential(sill=0.3, length=1) + nugget(sill=0.1)"),
      2);
  reference::Dense dense = reference::covariance(kernel, samples.sites.places, samples.sites.places, true);
  dense.diagonal().array() += 0.04;
  reference::on_each_instruction_set([&] {
    for (const std::size_t neighbours : {0, 42}) {
      BOOST_TEST(evaluate(samples, {kernel, {1}}, neighbours, Likelihood::kMaximum).value ==
                     reference::log_likelihood(dense, reference::basis(samples.sites.places, 1),
                                               samples.values, false),
                 tolerance(1e-10));
      BOOST_TEST(evaluate(samples, {kernel}, neighbours, Likelihood::kRestricted).value ==
                     reference::log_likelihood(dense, reference::basis(samples.sites.places, 0),
                                               samples.values, true),
                 tolerance(1e-10));
    }
  });
}

BOOST_AUTO_TEST_CASE(gradients_equal_finite_differences) {
  const std::vector<std::pair<std::string, std::size_t>> cases{
      {"matern(sill=?1, length=?3) + sqexp(sill=?0.5, length=?1) + nugget(sill=?0.1)", 2},
      {"(matern(nu=2.5, sill=?1, range=?7) + exponential(sill=?0.4, length=?2)) * cubic(range=?9) + "
       "nugget(sill=?0.1)",
       2},
      {"matern(nu=?0.9, sill=?1, range=[?6,?3], azimuth=?30) + nugget(sill=?0.1)", 2},
      {"spherical(sill=?1, range=[?8,?6,?3], azimuth=?30, plunge=?20, roll=?-40) + nugget(sill=?0.1)", 3},
      {"gammaexp(gamma=?1.2, sill=?1, range=?5) + ratquad(alpha=?2, sill=?1, length=[?2,?3,?4,?5])", 4},
      {"brownian(sill=?0.2, length=[1,?2], azimuth=?10, origin=[-1,-1]) + linear(sill=?0.01, origin=[5,5]) * "
       "nugget() + "
       "polynomial(sill=?0.3, length=[?6,?9], azimuth=?70, origin=[5,5]) + constant(sill=?1)",
       2},
  };
  for (const auto& [text, dims] : cases) {
    check_gradient(noisy_samples(45, dims), {complete(parse_kernel(text), dims), {1}, {}, 1e-4}, 1e-4, 2e-6);
  }
}

BOOST_AUTO_TEST_CASE(gradients_hold_on_each_instruction_set) {
  const Model model{
      complete(parse_kernel("matern(sill=?1, length=[?3,?2], azimuth=?20) + nugget(sill=?0.1)"), 2)};
  reference::on_each_instruction_set([&] { check_gradient(noisy_samples(37, 2), model, 1e-4, 1e-6); });
}

BOOST_AUTO_TEST_CASE(gradients_hold_with_slopes_among_the_samples) {
  Samples samples = noisy_samples(40, 2);
  samples.sites.directions.resize(80);
  samples.errors.resize(40, 0.3);
  for (std::size_t k = 0; k < 80; k += 7) samples.sites.directions[k] = 1;
  check_gradient(samples, {complete(parse_kernel("sqexp(sill=?1, length=?2) + nugget(sill=?0.1)"), 2), {1}},
                 1e-2, 1e-3);
}

BOOST_AUTO_TEST_CASE(leaving_out_in_closed_form_equals_kriging_without_the_group) {
  Samples samples = noisy_samples(36, 2);
  for (int i = 0; i < 36; ++i) samples.groups.push_back(i < 12 ? i / 4 : i);
  const Model model{complete(parse_kernel("matern(sill=1, length=3) + nugget(sill=0.1)"), 2), {1}};
  for (const Method method : {Method::kExact, Method::kVecchia}) {
    const Outcomes left = leave_groups_out(samples, model, method);
    for (Index i = 0; i < 36; ++i) {
      std::vector<Index> others = all_rows(36);
      std::erase_if(others, [&](Index j) { return samples.groups[j] == samples.groups[i]; });
      const Points rest = pick(samples.sites.places, others);
      const Points target = pick(samples.sites.places, std::vector{i});
      const reference::Kriged expected = reference::krige(
          reference::covariance(model.kernel, rest, rest, true),
          reference::covariance(model.kernel, rest, target, false),
          reference::covariance(model.kernel, target, target, true), reference::basis(rest, 1),
          reference::basis(target, 1), pick(samples.values, others));
      BOOST_TEST(left.mean[i] == expected.mean[0], tolerance(1e-8));
      BOOST_TEST(left.variance[i] == expected.covariance(0, 0), tolerance(1e-8));
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
