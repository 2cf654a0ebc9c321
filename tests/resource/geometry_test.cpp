#include <boost/test/unit_test.hpp>
#include <numeric>

#include "libkrige/core/box.hpp"
#include "libkrige/geometry/declustering.hpp"
#include "libkrige/geometry/grid.hpp"
#include "libkrige/model/variogram.hpp"
#include "tests/reference.hpp"

BOOST_AUTO_TEST_SUITE(sampled_ground)
using namespace krige;
using boost::test_tools::tolerance;

Points square_grid(double side, double step) {
  const Grid grid = make_grid({0, 0, side, side}, step);
  return grid.centres({0, 0, grid.columns, grid.rows});
}

BOOST_AUTO_TEST_CASE(the_spacing_is_the_step_of_a_grid_and_the_gap_between_lines) {
  BOOST_TEST(Footprint(square_grid(1000, 50)).spacing() == 50, tolerance(1e-9));
  const Points lines = Grid{0, 1000, 100, 5, 10, 200}.centres({0, 0, 10, 200});
  BOOST_TEST(Footprint(lines).spacing() == 100, tolerance(1e-9));
  BOOST_TEST(Footprint(lines).reach() == 300, tolerance(1e-9));
}

BOOST_AUTO_TEST_CASE(the_footprint_is_what_lies_within_reach_of_a_sample) {
  for (const std::size_t dims : {2, 3}) {
    const Points samples = reference::uniform_points(60, dims, 1000, 1);
    const Points places = reference::uniform_points(3000, dims, 1300, 2);
    const Footprint footprint(samples, 130);
    const std::vector<char> inside = footprint.contains(places);
    const std::vector<double> distances = footprint.distances(places);
    for (std::size_t i = 0; i < places.size(); ++i) {
      double nearest = HUGE_VAL;
      for (std::size_t j = 0; j < samples.size(); ++j)
        nearest = std::min(nearest, std::sqrt(squared_distance(places[i], samples[j])));
      BOOST_TEST((inside[i] == 1) == (nearest <= 130));
      BOOST_TEST(distances[i] == nearest, tolerance(1e-12));
    }
  }
}

bool holds(const Footprint& footprint, const std::vector<double>& place) {
  return footprint.contains({place.size(), place})[0] == 1;
}

bool holds_all(const Footprint& footprint, const Points& places) {
  return std::ranges::count(footprint.contains(places), 0) == 0;
}

/// Vertical holes from z = 0, sampled every 5.
Points holes_at(const Points& collars, const std::function<int(double, double)>& length) {
  Points places{3, {}};
  for (std::size_t i = 0; i < collars.size(); ++i) {
    for (int depth = 0; depth < length(collars[i][0], collars[i][1]); depth += 5)
      places.push_back(std::array{collars[i][0], collars[i][1], -2.5 - depth});
  }
  return places;
}

BOOST_AUTO_TEST_CASE(a_map_fills_gaps_of_three_spacings_and_stops_within_one) {
  const Points grid = square_grid(2000, 50);
  std::vector<Index> rows = all_rows(grid.size());
  std::erase_if(
      rows, [&](Index i) { return std::abs(grid[i][0] - 500) < 50 || std::abs(grid[i][0] - 1400) < 150; });
  const Footprint footprint(pick(grid, rows));
  BOOST_TEST(holds_all(footprint, square_grid(1250, 7)));
  BOOST_TEST(!holds(footprint, {1400, 1000}));
  BOOST_TEST(!holds(footprint, {-25, 1025}));
  BOOST_TEST(!holds(footprint, {NAN, 1025}));
  const Points inner = Grid{20, 980, 4, 4, 240, 240}.centres({0, 0, 240, 240});
  BOOST_TEST(holds_all(Footprint(reference::uniform_points(3000, 2, 1000, 1)), inner));
}

BOOST_AUTO_TEST_CASE(infill_does_not_blank_a_wide_grid_and_a_far_sample_claims_little) {
  Points samples = square_grid(600, 100);
  samples.push_back(Grid{200, 400, 10, 10, 20, 20}.centres({0, 0, 20, 20}).coordinates);
  samples.push_back(std::array{5000.0, 5000.0});
  const Footprint footprint(samples);
  BOOST_TEST(footprint.spacing() == 10, tolerance(1e-9));
  BOOST_TEST(holds_all(footprint, square_grid(600, 6)));
  BOOST_TEST(!holds(footprint, {-50, 250}));
  BOOST_TEST(holds(footprint, {5005, 5000}));
  BOOST_TEST(!holds(footprint, {4990, 5000}));
}

BOOST_AUTO_TEST_CASE(rock_ends_at_the_toes_and_one_deep_hole_makes_a_column) {
  const Footprint footprint(holes_at(square_grid(500, 50), [](double x, double y) {
    const bool is_missing = std::abs(x - 350) < 50 && std::abs(y - 350) < 50;
    return is_missing ? 0 : x == 125 && y == 125 ? 400 : 100;
  }));
  for (const double z : {-3.0, -97.0}) BOOST_TEST(holds(footprint, {350, 350, z}));
  BOOST_TEST(!holds(footprint, {425, 125, -105}));
  BOOST_TEST(holds(footprint, {10, 225, -50}));
  BOOST_TEST(!holds(footprint, {0, 225, -50}));
  BOOST_TEST(holds(footprint, {140, 125, -300}));
  BOOST_TEST(!holds(footprint, {150, 125, -250}));
}

BOOST_AUTO_TEST_CASE(lines_sections_and_veins_are_filled_along_themselves) {
  const Footprint line(Points{1, {0, 10, 20, 30, 40, 50, 80, 90, 100, 110, 300, 310, 320}});
  BOOST_TEST(holds(line, {65}));
  BOOST_TEST(!holds(line, {205}));
  const Footprint section(
      holes_at(Grid{0, 25, 50, 50, 8, 1}.centres({0, 0, 8, 1}), [](double, double) { return 200; }));
  BOOST_TEST(holds(section, {200, 10, -100}));
  BOOST_TEST(!holds(section, {200, 25, -100}));
  const auto on_vein = [](const Points& long_section) {
    Points places{3, {}};
    for (std::size_t i = 0; i < long_section.size(); ++i)
      places.push_back(std::array{long_section[i][0], 0.2 * long_section[i][1], long_section[i][1]});
    return places;
  };
  const Footprint vein(on_vein(square_grid(500, 50)));
  BOOST_TEST(holds_all(vein, on_vein(Grid{25, 475, 9, 9, 50, 50}.centres({0, 0, 50, 50}))));
  BOOST_TEST(!holds(vein, {250, 80, 250}));
  const Points settings = reference::uniform_points(200, 5, 1, 1);
  BOOST_TEST(holds_all(Footprint(settings), settings));
}

BOOST_AUTO_TEST_CASE(a_place_has_one_answer_in_any_company) {
  for (const std::size_t dims : {2, 3}) {
    Points samples = reference::uniform_points(300, dims, 200, 1);
    samples.push_back(reference::uniform_points(100, dims, 1000, 2).coordinates);
    Points walk{dims, {}};
    for (int i = 0; i < 4000; ++i) {
      for (std::size_t k = 0; k < dims; ++k)
        walk.coordinates.push_back(400 + 700 * std::sin(0.01 * i * std::sqrt(2.0 + static_cast<double>(k))));
    }
    const std::vector<char> inside = Footprint(samples).contains(walk);
    std::vector<Index> rows = all_rows(samples.size());
    std::ranges::reverse(rows);
    const Footprint reversed(pick(samples, rows));
    std::vector<char> alone;
    for (std::size_t i = 0; i < walk.size(); ++i)
      alone.push_back(static_cast<char>(holds(reversed, {walk[i].begin(), walk[i].end()})));
    BOOST_TEST((inside == alone));
    BOOST_TEST(std::ranges::count(inside, 1) > 20);
  }
}

BOOST_AUTO_TEST_CASE(holes_weigh_by_the_volume_nearest_to_them) {
  const Points places = holes_at(square_grid(500, 50), [](double x, double) { return x < 250 ? 100 : 300; });
  const std::vector<double> weights = declustering_weights(Footprint(places));
  double deep = 0;
  for (std::size_t i = 0; i < places.size(); ++i) deep += places[i][2] < -100 ? weights[i] : 0;
  BOOST_TEST(deep == 0.5, tolerance(0.04));
}

BOOST_AUTO_TEST_CASE(a_cluster_weighs_only_as_much_as_its_ground) {
  Points places = square_grid(1000, 100);
  for (int k = 1; k <= 20; ++k) places.push_back(std::array{450.0 + k % 5, 450 + k / 5.0});
  const std::vector<double> weights = declustering_weights(Footprint(places, 300));
  double cluster = 0;
  for (std::size_t i = 0; i < places.size(); ++i)
    cluster += std::hypot(places[i][0] - 450, places[i][1] - 450) < 10 ? weights[i] : 0;
  BOOST_TEST(std::accumulate(weights.begin(), weights.end(), 0.0) == 1, tolerance(1e-9));
  BOOST_TEST(weights[22] == 0.01, tolerance(0.15));
  BOOST_TEST(cluster == 0.01, tolerance(0.25));
}

BOOST_AUTO_TEST_CASE(twinned_holes_share_one_weight) {
  const Points collars = square_grid(600, 100);
  Points places{3, {}};
  for (std::size_t hole = 0; hole < 36 + 18; ++hole) {  // The northern half is drilled twice.
    for (int depth = 0; depth < 40; ++depth)
      places.push_back(std::array{collars[hole % 36][0], collars[hole % 36][1], -5.0 * depth});
  }
  const std::vector<double> weights = declustering_weights(Footprint(places));
  double north = 0;
  for (std::size_t i = 0; i < places.size(); ++i) north += places[i][1] > 300 ? weights[i] : 0;
  BOOST_TEST(north == 0.5, tolerance(0.06));
}

BOOST_AUTO_TEST_CASE(a_variogram_is_half_the_mean_squared_difference_of_its_pairs) {
  const Samples samples =
      reference::draw_by_waves(0.5, 200, 0.1, reference::uniform_points(150, 2, 1000, 1), 1);
  const Points& places = samples.sites.places;
  const Variogram found =
      experimental_variogram(samples, nullptr, {.lags = 5, .max_lag = 500, .azimuths = {90}});
  BOOST_REQUIRE(found.directions.size() == 2);
  for (const DirectionalVariogram& direction : found.directions) {
    std::array<double, 5> pairs{}, sums{};
    for (std::size_t i = 0; i < samples.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        const double distance = std::sqrt(squared_distance(places[i], places[j]));
        const bool is_eastward =
            std::abs(places[i][0] - places[j][0]) > distance * std::cos(std::numbers::pi / 8);
        if (distance >= 500 || (direction.name != "all" && !is_eastward)) continue;
        ++pairs[static_cast<std::size_t>(distance / 100)];
        sums[static_cast<std::size_t>(distance / 100)] +=
            std::pow(samples.values[i] - samples.values[j], 2) / 2;
      }
    }
    BOOST_REQUIRE(direction.lags.size() == 5);
    for (std::size_t k = 0; k < 5; ++k) {
      BOOST_TEST(direction.lags[k].pairs == pairs[k]);
      BOOST_TEST(direction.lags[k].gamma == sums[k] / pairs[k], tolerance(1e-9));
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
