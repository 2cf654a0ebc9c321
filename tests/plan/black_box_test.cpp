#include "libkrige/plan/black_box.hpp"

#include <boost/test/unit_test.hpp>
#include <set>

#include "libkrige/core/statistics.hpp"
#include "tests/reference.hpp"
#include "tools/bench/test_functions.hpp"

BOOST_AUTO_TEST_SUITE(black_boxes)
using namespace krige;
using reference::mentions;
using Place = std::span<const double>;

double bowl(Place x) { return std::pow(x[0] - 0.3, 2) + 3 * std::pow(x[1] + 0.4, 2); }

BOOST_AUTO_TEST_CASE(noisy_branin_beats_five_times_as_much_random_search) {
  const auto median = [](std::size_t budget, Search search) {
    std::vector<double> values;
    for (std::uint64_t seed = 1; seed <= 3; ++seed)
      values.push_back(bench::true_value_found(bench::branin(), budget, search, seed));
    std::ranges::sort(values);
    return values[1];
  };
  BOOST_TEST(median(50, Search::kKriging) < median(250, Search::kRandom));
}

BOOST_AUTO_TEST_CASE(gradients_save_evaluations) {
  const auto wavy = [](Place x) {
    Reading reading(0, std::vector<double>(x.size()));
    for (std::size_t k = 0; k < x.size(); ++k) {
      reading.value += 1 - std::cos(x[k] - 0.7);
      reading.gradient[k] = std::sin(x[k] - 0.7);
    }
    return reading;
  };
  const std::vector<Bound> bounds(5, {-2, 2});
  const double with = wavy(optimise(wavy, bounds, 18).place).value;
  BOOST_TEST(with < 0.02);
  BOOST_TEST(with < wavy(optimise([&](Place x) { return wavy(x).value; }, bounds, 18).place).value / 5);
}

BOOST_AUTO_TEST_CASE(whole_numbers_and_logs_are_searched_as_such) {
  const auto peak = [](Place x) { return -std::pow(std::log10(x[0]) + 4, 2) - std::pow(x[1] - 7, 2) / 4; };
  const BestFound best =
      optimise(peak, {{.low = 1e-6, .high = 1, .is_log = true}, {1, 20, true}}, 30, {.minimise = false});
  BOOST_TEST(std::abs(std::log10(best.place[0]) + 4) < 0.1);
  BOOST_TEST(best.place[1] == 7);
  for (const Experiment& each : best.evaluations) BOOST_TEST(each.place[1] == std::round(each.place[1]));
  BOOST_TEST(optimise(bowl, {{-1, 1, true}, {-1, 1, true}}, 50).evaluations.size() == 9U);
}

BOOST_AUTO_TEST_CASE(failures_lose_no_evaluation) {
  int calls = 0;
  const auto fragile = [&](Place x) {
    if (++calls == 12) throw std::runtime_error("the rig broke");
    return x[0] < -0.6 ? NAN : bowl(x);
  };
  const BestFound best = optimise(fragile, {{-1, 1}, {-1, 1}}, 30);
  BOOST_TEST_REQUIRE(best.evaluations.size() == 30U);
  BOOST_TEST(best.evaluations[11].failure.find("the rig broke") != std::string::npos);
  BOOST_TEST(bowl(best.place) < 0.02);
  BOOST_CHECK_EXCEPTION(optimise([](Place) { return NAN; }, {{0, 1}}, 8), Error,
                        mentions("No evaluation has succeeded"));
  BOOST_TEST(optimise([](Place) { return 2.0; }, {{0, 1}}, 8).value == 2);
}

BOOST_AUTO_TEST_CASE(places_that_were_asked_for_are_pending) {
  Optimiser optimiser({{-1, 1}, {-1, 1}});
  const Points first = optimiser.ask(8);
  for (std::size_t i = 0; i < first.size(); ++i) optimiser.tell(first[i], bowl(first[i]));
  std::set<std::vector<double>> places;
  for (int worker = 0; worker < 3; ++worker) places.insert(optimiser.ask().coordinates);
  BOOST_TEST(places.size() == 3U);
  BOOST_TEST(optimiser.ask(4).size() == 4U);
}

BOOST_AUTO_TEST_CASE(the_baselines_do_what_they_are_known_for) {
  const std::vector<Bound> bounds(2, {-1, 1});
  BOOST_TEST(optimise(bowl, bounds, 16, {.search = Search::kResponseSurface}).value < 1e-4);
  BOOST_TEST(optimise(bowl, bounds, 16, {.search = Search::kGrid}).place == (std::vector{0.25, -0.25}));
}

BOOST_AUTO_TEST_CASE(bad_bounds_are_named) {
  BOOST_CHECK_EXCEPTION(Optimiser({{0, 1}, {5, 2}}), UsageError,
                        mentions("coordinate 2, 5 to 2, are in the wrong order"));
  BOOST_CHECK_EXCEPTION(Optimiser({{0, 1, false, true}}), UsageError, mentions("log scale"));
  BOOST_CHECK_EXCEPTION(Optimiser({{0.2, 0.8, true}}), UsageError, mentions("no whole number"));
}

BOOST_AUTO_TEST_SUITE_END()
