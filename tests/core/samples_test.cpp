#include <boost/test/unit_test.hpp>

#include "libkrige/core/error.hpp"
#include "libkrige/core/ordering.hpp"
#include "tests/reference.hpp"

BOOST_AUTO_TEST_SUITE(sites_and_samples)
using namespace krige;
using boost::test_tools::per_element;
using boost::test_tools::tolerance;
using reference::mentions;

BOOST_AUTO_TEST_CASE(they_are_made_from_spans_and_matrices) {
  const std::vector<double> expected{1, 2, 3, 4, 5, 6};
  Eigen::MatrixXd matrix(3, 2);
  matrix << 1, 2, 3, 4, 5, 6;
  const Samples samples = Samples::at(Points::from_matrix(matrix), Eigen::Vector3d(7, 8, 9));
  BOOST_TEST(samples.sites.places.coordinates == expected, per_element());
  BOOST_TEST(samples.values[2] == 9);
  BOOST_TEST(
      Points::from_columns(std::array{1.0, 3.0, 5.0}, std::array{2.0, 4.0, 6.0}).coordinates == expected,
      per_element());
  BOOST_TEST(Points::from_rows(expected, 3).size() == 2);
  BOOST_CHECK_EXCEPTION(Points::from_rows(expected, 4), Error, mentions("whole places"));
  BOOST_CHECK_EXCEPTION(Points::from_columns(expected, {}), Error, mentions("differ in length"));
  BOOST_CHECK_EXCEPTION(Samples::at(Points::from_matrix(matrix), expected), Error, mentions("6 samples"));
}

Samples with_every_column() {
  return {.sites = {.places = {1, {0, 1}},
                    .directions = {0, 0},
                    .supports = {{{1, {-1, 1}}}},
                    .drifts = {{5, 6}},
                    .batches = {0, 1},
                    .domains = {2, 3},
                    .variables = {0, 4},
                    .support_ids = {-1, 0}},
          .values = {1, 2},
          .errors = {0.1, 0.2},
          .groups = {7, 8},
          .ids = {10, 11},
          .lower = {NAN, 1.5},
          .upper = {NAN, HUGE_VAL}};
}

BOOST_AUTO_TEST_CASE(a_subset_keeps_every_column) {
  const Samples second = with_every_column().subset(std::array{Index{1}});
  second.check();
  const Sites& site = second.sites;
  const std::vector<double> found{site.places[0][0],       site.drifts[0][0],
                                  1.0 * site.batches[0],   1.0 * site.domains[0],
                                  1.0 * site.variables[0], site.support_of(0)->offsets[1][0],
                                  second.values[0],        second.errors[0],
                                  1.0 * second.groups[0],  1.0 * static_cast<int>(second.id(0)),
                                  second.lower[0]};
  BOOST_TEST(found == (std::vector<double>{1, 6, 1, 3, 4, 1, 2, 0.2, 8, 11, 1.5}), per_element());
  BOOST_TEST(std::isinf(second.upper[0]));
}

BOOST_AUTO_TEST_CASE(a_short_column_is_refused_by_name) {
  using Change = void (*)(Samples&);
  for (const auto& [name, change] : std::vector<std::pair<std::string, Change>>{
           {"domains", [](Samples& s) { s.sites.domains.pop_back(); }},
           {"variables", [](Samples& s) { s.sites.variables.pop_back(); }},
           {"drift values", [](Samples& s) { s.sites.drifts[0].clear(); }},
           {"lower bounds", [](Samples& s) { s.lower.pop_back(); }},
           {"outside its bounds", [](Samples& s) { s.lower[1] = 3; }},
           {"has support 1", [](Samples& s) { s.sites.support_ids[0] = 1; }},
           {"sum to 1", [](Samples& s) {
              s.sites.supports[0].weights = {1, 1};
            }}}) {
    Samples samples = with_every_column();
    change(samples);
    BOOST_CHECK_EXCEPTION(samples.check(), Error, mentions(name));
  }
}

BOOST_AUTO_TEST_CASE(joined_sites_keep_their_own_supports) {
  Sites sites{{1, {0, 1}}, {}, {{{1, {-1, 1}}}}};
  sites.append({{1, {2}}, {}, sites.supports});
  BOOST_TEST(sites.discretisation().size() == 2);
  sites.append({{1, {3}}});
  sites.append({{1, {4}}, {}, {{{1, {-2, 0, 2}}}}});
  BOOST_TEST(sites.support_ids == (std::vector{0, 0, 0, -1, 1}), per_element());
  BOOST_TEST(sites.discretisation().empty());
}

BOOST_AUTO_TEST_CASE(samples_that_differ_only_in_a_bound_have_one_order) {
  const Samples samples{.sites = {{1, {0, 0, 0}}}, .values = {1, 1, 1}, .upper = {2, NAN, 3}};
  const Samples turned = samples.subset(std::array<Index, 3>{2, 0, 1});
  BOOST_TEST(
      samples.subset(order_by_content(samples).rows).ids == turned.subset(order_by_content(turned).rows).ids,
      per_element());
}

BOOST_AUTO_TEST_CASE(rows_with_no_value_take_a_stand_in_within_their_bounds) {
  Samples samples{.sites = {{1, {0, 1, 2, 3, 4, 5, 6}}},
                  .values = {NAN, NAN, NAN, NAN, NAN, 12, 15},
                  .lower = {NAN, 30, 2, 7, NAN, 15, 15},
                  .upper = {1, NAN, 4, 7, -5, NAN, NAN}};
  samples.settle_bounds();
  samples.check();
  BOOST_TEST(samples.values == (std::vector<double>{0.5, 30, 3, 7, -5, 12, 15}), per_element());
  BOOST_TEST((samples.lower[0] == -HUGE_VAL && samples.upper[1] == HUGE_VAL));
  for (const int exact : {3, 5, 6})
    BOOST_TEST((std::isnan(samples.lower[exact]) && std::isnan(samples.upper[exact])));
  BOOST_TEST(samples.has_detected_value());
  BOOST_TEST(!samples.subset(std::array<Index, 2>{0, 1}).has_detected_value());
}

BOOST_AUTO_TEST_CASE(values_within_bounds_are_stand_ins_if_none_is_blank) {
  Samples samples{.sites = {{1, {0, 1}}}, .values = {0, 3}, .upper = {1, 1}};
  samples.settle_bounds();
  BOOST_TEST(samples.values == (std::vector<double>{0.5, 3}), per_element());
  BOOST_TEST((samples.upper[0] == 1 && std::isnan(samples.upper[1])));
  samples = samples.subset(std::array<Index, 1>{1});
  samples.settle_bounds();
  BOOST_TEST((samples.lower.empty() && samples.upper.empty()));
}

BOOST_AUTO_TEST_SUITE_END()
