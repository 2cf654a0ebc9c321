#include <boost/test/unit_test.hpp>

#include "libkrige/estimate/prediction.hpp"
#include "libkrige/kernel/expression.hpp"
#include "libkrige/simulate/simulation.hpp"
#include "libkrige/validate/validation.hpp"
#include "tests/reference.hpp"

BOOST_AUTO_TEST_SUITE(mixtures)
using namespace krige;
using boost::test_tools::tolerance;

BOOST_AUTO_TEST_CASE(each_site_is_served_by_its_own_component_alone) {
  Samples samples = reference::draw_by_waves(0.5, 200, 0.1, reference::uniform_points(90, 2, 1000, 1), 1);
  for (int i = 0; i < 90; ++i) {
    samples.values[i] = std::exp(samples.values[i]);
    samples.sites.domains.push_back(i % 3 == 1 ? 1 : 0);
    samples.sites.variables.push_back(i % 3 == 2 ? 1 : 0);
  }
  const Kernel kernel = parse_kernel("exponential(sill=1, length=200) + nugget(sill=0.1)");
  const std::vector<Component> components{
      {{kernel}, 0, 0}, {{kernel, {}, {Transform::Kind::kLog}}, 1, 0}, {{kernel, {1}}, 0, 1}};
  const Mixture mixture(components, samples);
  const Sites targets{.places = reference::uniform_points(5, 2, 1000, 2),
                      .domains = {0, 1, 0, -1, 1},
                      .variables = {0, 0, 1, 0, 1}};
  const Prediction all(mixture, targets);
  const RowMajor drawn = Simulation(mixture, {}).values(targets);
  const Outcomes tested = cross_validate(components, samples, Scheme(samples, {}), {});
  for (Index c = 0; c < 3; ++c) {
    Samples own = samples.subset(components[c].rows_of(samples.sites));
    own.sites = {own.sites.places};
    const Sites target{pick(targets.places, {&c, 1})};
    const Posterior posterior(components[c].model, own);
    const Prediction alone(posterior, target);
    BOOST_TEST(all.mean[c] == alone.mean[0]);
    BOOST_TEST(all.quantile(0.9)[c] == alone.quantile(0.9)[0]);
    BOOST_TEST(all.chance_above(1)[c] == alone.chance_above(1)[0]);
    BOOST_TEST(drawn(0, c) == Simulation(posterior, {.seed = component_seed(1, c)}).values(target)(0, 0));
    // The others may be nearest to another domain, and are then tested as part of that.
    if (c == 2)
      BOOST_TEST(tested.mean[c] == cross_validate(components[c].model, own).mean[0], tolerance(1e-9));
  }
  for (const std::size_t none : {3, 4})
    BOOST_TEST(
        (std::isnan(all.mean[none]) && std::isnan(all.quantile(0.9)[none]) && std::isnan(drawn(0, none))));
  BOOST_CHECK_EXCEPTION(Prediction(mixture, {targets.places}), Error, reference::mentions("several domains"));
  BOOST_CHECK_EXCEPTION(Posterior({kernel}, samples), Error, reference::mentions("one variable"));
}

BOOST_AUTO_TEST_SUITE_END()
