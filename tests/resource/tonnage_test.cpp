#include <boost/test/unit_test.hpp>

#include "libkrige/core/normal.hpp"
#include "libkrige/core/random.hpp"
#include "libkrige/estimate/blocks.hpp"
#include "libkrige/kernel/expression.hpp"
#include "libkrige/plan/rig.hpp"
#include "libkrige/resource/block_grades.hpp"
#include "libkrige/resource/density.hpp"
#include "libkrige/resource/tonnage.hpp"
#include "tests/reference.hpp"

BOOST_AUTO_TEST_SUITE(resources)
using namespace krige;
using boost::test_tools::tolerance;

/// Nine vertical holes, 100 apart and 100 deep, in two domains that meet at z = 50.
Samples layered_holes() {
  Samples samples{{{3, {}}}, {}};
  Random random(1);
  for (int hole = 0; hole < 9; ++hole) {
    for (int z = 5; z < 100; z += 10) {
      samples.sites.places.push_back(
          std::array{50 + 100.0 * (hole % 3), 50 + 100 * std::floor(hole / 3.0), 1.0 * z});
      samples.sites.domains.push_back(z > 50 ? 1 : 0);
      samples.values.push_back((z > 50 ? 10 : 2) + 0.3 * random.normal());
      samples.groups.push_back(hole);
    }
  }
  return samples;
}

Mixture layered_model(const Samples& samples) {
  const Model model{parse_kernel("exponential(sill=0.05, length=60) + nugget(sill=0.04)")};
  return {{{model, 0}, {model, 1}}, samples};
}

BOOST_AUTO_TEST_CASE(blocks_keep_below_the_surface_and_take_the_nearest_domain) {
  const Samples samples = layered_holes();
  const BlockModel blocks(samples, {.size = {50, 50, 10}},
                          Topography::through({3, {0, 0, 80, 300, 0, 80, 0, 300, 80}}));
  BOOST_TEST(blocks.sites.size() == 6 * 6 * 8);
  BOOST_TEST(blocks.left_out.above_surface == 6 * 6 * 2);
  BOOST_TEST(std::ranges::count(blocks.sites.domains, 1) == 6 * 6 * 3);
  const BlockGrades grades = estimate_blocks(layered_model(samples), samples, blocks);
  for (std::size_t b = 0; b < blocks.sites.size(); ++b) {
    BOOST_TEST(std::abs(grades.mean[b] - (blocks.sites.places[b][2] > 50 ? 10 : 2)) < 0.5);
    BOOST_TEST(grades.distance[b] == 25 * std::sqrt(2), tolerance(1e-9));
  }
  const MeanCheck check = check_mean(samples, grades, blocks.volumes(), all_rows(blocks.sites.size()));
  BOOST_TEST(check.declustered == (3 * 10 + 5 * 2) / 8.0, tolerance(0.02));
  BOOST_TEST(swaths_along(blocks, 2, 4)[3].from == 60);
  const std::vector<double> densities = krige_densities(samples, blocks.sites);
  BOOST_TEST(densities.front() == 2, tolerance(0.25));
  BOOST_TEST(densities.back() == 10, tolerance(0.05));
}

BOOST_AUTO_TEST_CASE(tonnage_sums_the_blocks_that_reach_each_cutoff) {
  const Samples samples = layered_holes();
  const Mixture model = layered_model(samples);
  const BlockModel blocks(samples, {.size = {50, 50, 10}});
  const std::vector<double> grades = estimate_blocks(model, samples, blocks).mean;
  const std::vector<double> tonnes = reference::uniform_points(grades.size(), 1, 100, 2).coordinates;
  const Tonnage found =
      grade_and_tonnage(model, blocks.sites, tonnes, {.cutoffs = {10, 2, 5, 2}, .realisations = 20});
  BOOST_REQUIRE(found.total.size() == 3);
  for (const TonnageRow& row : found.total) {
    Resource expected;
    for (std::size_t b = 0; b < grades.size(); ++b) {
      if (grades[b] >= row.cutoff)
        expected = {expected.tonnes + tonnes[b], expected.content + tonnes[b] * grades[b]};
    }
    BOOST_TEST(row.estimate.tonnes == expected.tonnes, tolerance(1e-9));
    BOOST_TEST(row.estimate.content == expected.content, tolerance(1e-9));
  }
  BOOST_TEST(found.domains[0][1].estimate.tonnes == 0);
  BOOST_TEST(found.total[1].tonnes[0] == found.domains[1][0].estimate.tonnes, tolerance(1e-9));
  BOOST_CHECK_EXCEPTION(grade_and_tonnage(model, blocks.sites, {}, {{1}}), Error,
                        reference::mentions("needs its tonnes"));
}

// Blocks this far apart are independent, so the count above a cut-off is binomial.
BOOST_AUTO_TEST_CASE(its_percentiles_are_those_of_the_ground) {
  const Posterior posterior({parse_kernel("exponential(sill=1, length=1)"), {0, 0.0}},
                            {{{2, {-500, 0}}}, {0}});
  const Sites blocks{reference::uniform_points(200, 2, 1e5, 1)};
  const TonnageRow row = grade_and_tonnage(posterior, blocks, std::vector(200, 1.0), {{1}, 400}).total[0];
  const double chance = normal_cdf(-1);
  BOOST_TEST(row.estimate.tonnes == 0);
  for (int k = 0; k < 3; ++k)
    BOOST_TEST(std::abs(row.tonnes[k] - 200 * chance -
                        normal_quantile(0.1 + 0.4 * k) * std::sqrt(200 * chance * (1 - chance))) < 1.5);
  BOOST_TEST(row.grade[1] == normal_density(1) / chance, tolerance(0.02));
}

// Each block is a sample with noise, so its truth is independent, of half the sample's value and variance
// 1/2. As a point, it has the nugget too.
BOOST_AUTO_TEST_CASE(the_reported_blocks_are_chosen_by_their_estimates) {
  Samples samples{{Grid{0, 0, 100, 100, 40, 30}.centres({0, 0, 40, 30})}, {}};
  for (int i = 0; i < 1200; ++i) samples.values.push_back(i % 12);
  const Posterior posterior({parse_kernel("exponential(sill=1, length=1) + nugget(sill=1)"), {0, 0.0}},
                            samples);
  const auto top = [&](std::size_t most) {
    return grade_and_tonnage(posterior, samples.sites, std::vector(1200, 2.0), {{5.2}, 300, most}).total[0];
  };
  const TonnageRow row = top(1200);
  BOOST_TEST(row.estimate.content == 100 * 2 * 5.5, tolerance(1e-6));
  for (int k = 0; k < 3; ++k) {
    const double grade = 5.5 + normal_quantile(0.1 + 0.4 * k) * std::sqrt(1.5 / 100);
    BOOST_TEST(std::abs(row.reported_grade[k] - grade) < 0.025);
    BOOST_TEST(row.reported_content[k] == 200 * row.reported_grade[k], tolerance(1e-9));
  }
  BOOST_TEST(row.grade[0] > row.reported_grade[2]);
  BOOST_TEST(std::abs(top(500).reported_grade[1] - 5.5) < 0.025);
}

BOOST_AUTO_TEST_CASE(a_mean_is_doubted_for_a_steady_bias_and_not_for_one_wild_hole) {
  Samples samples = layered_holes();
  const BlockModel blocks(samples, {.size = {50, 50, 10}});
  BlockGrades grades = estimate_blocks(layered_model(samples), samples, blocks);
  const auto check = [&](const Samples& assays) {
    return check_mean(assays, grades, blocks.volumes(), all_rows(blocks.sites.size()));
  };
  Samples wild = samples;
  for (std::size_t i = 0; i < 10; ++i) wild.values[i] *= 3;
  BOOST_TEST(check(wild).difference() < -0.15);
  BOOST_TEST(!check(wild).differs());
  for (double& mean : grades.mean) mean *= 1.04;
  BOOST_TEST(!check(samples).differs());
  for (double& mean : grades.mean) mean *= 1.04;
  BOOST_TEST(check(samples).differs());
}

BOOST_AUTO_TEST_CASE(a_block_that_holds_a_sample_is_kept) {
  Samples samples = layered_holes();
  samples.sites.places.push_back(std::array{1001.0, 1001.0, 51.0});
  samples.sites.domains.push_back(1);
  samples.values.push_back(10);
  samples.groups.push_back(9);
  const BlockModel blocks(samples, {.size = {100, 100, 20}},
                          Topography::through({3, {0, 0, 87, 300, 0, 87, 0, 300, 87}}));
  BOOST_TEST(blocks.sites.size() == 3 * 3 * 5 + 1);
  const Topography surveyed([](const Points& plan) { return std::vector(plan.size(), 87.0); });
  BOOST_TEST(BlockModel(samples, {.size = {100, 100, 20}}, surveyed).sites.size() == 3 * 3 * 4 + 1);
}

BOOST_AUTO_TEST_CASE(an_extent_keeps_the_wide_grid_around_infill) {
  Samples samples{{{3, {}}}, {}};
  for (const Grid& grid : {Grid{0, 500, 100, 100, 5, 5}, Grid{200, 300, 10, 10, 10, 10}}) {
    const Points collars = grid.centres({0, 0, grid.columns, grid.rows});
    for (std::size_t hole = 0; hole < collars.size(); ++hole) {
      for (int z = 1; z < 20; z += 2)
        samples.sites.places.push_back(std::array{collars[hole][0], collars[hole][1], 1.0 * z});
    }
  }
  samples.values.assign(samples.sites.size(), 1);
  BOOST_TEST(BlockModel(samples, {{10, 10, 10}, {0, 0, 0, 500, 500, 20}}).sites.size() == 50 * 50 * 2);
}

BOOST_AUTO_TEST_CASE(a_rig_keeps_the_holes_that_reach_the_blocks) {
  const Samples samples = layered_holes();
  const BlockModel blocks(samples, {.size = {50, 50, 10}});
  const Rig rig(samples, blocks, {{90, 270}, {30}, {160}});
  const PlanSite site(samples, {.bounds = rig.bounds()});
  const CandidateHoles holes = rig.holes_from(std::array{HoleDesign{{-90, 150, 100}}}, site);
  BOOST_REQUIRE(holes.designs.size() == 1);
  BOOST_TEST(holes.designs[0].azimuth == 90);
  BOOST_TEST(rig.ends_of(holes.designs, true)[0][2] == 20, tolerance(1e-9));
  BOOST_TEST(
      plan_holes(layered_model(samples), holes.candidates, {blocks.sites}, {.count = 1}).holes.at(0).score >
      0);
}

BOOST_AUTO_TEST_SUITE_END()
