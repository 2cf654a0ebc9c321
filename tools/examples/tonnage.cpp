// From drillholes to composites, a model for each rock, blocks, and tonnes above a cut-off.

#include <libkrige/krige.hpp>

int main() {
  using namespace krige;
  constexpr std::uint32_t kCover = 1, kOre = 2;
  HoleTables tables;
  Grade copper;
  Logging rocks{HoleTable::assay};
  Random random(1);
  for (int row = 0; row < 5; ++row) {  // Made-up holes, 50 m apart: 20 m of cover, then 80 m at 1%.
    for (int column = 0; column < 5; ++column) {
      const std::string hole = fmt::format("H{}{}", row, column);
      tables.add_collar(hole, {25 + 50.0 * column, 25 + 50.0 * row, 100});
      for (int depth = 0; depth < 100; depth += 2) {
        tables.add_interval(HoleTable::assay, hole, depth, depth + 2);
        rocks.domains.push_back(depth < 20 ? kCover : kOre);
        copper.values.push_back((depth < 20 ? 0.05 : 1) * random.uniform(0.5, 1.5));
      }
    }
  }
  const std::vector<Hole> holes = check_holes(tables).holes;
  const Samples samples = composite(holes, std::array{copper}, rocks, 10).samples(0, true);

  const Mixture model(fit_domains(samples).components, samples);
  const BlockModel blocks(samples, {.size = {25, 25, 10}}, Topography::through(Collars::of(holes).places));
  std::vector<double> tonnes = blocks.volumes();
  for (double& each : tonnes) each *= 2.5;

  const TonnageRow row = grade_and_tonnage(model, blocks.sites, tonnes, {.cutoffs = {0.5}}).total[0];
  fmt::print("{:.1f} Mt at {:.1f}% above {}%\n", row.estimate.tonnes / 1e6, row.estimate.grade(), row.cutoff);
  fmt::print("their copper, P10 to P90: {:.0f} to {:.0f} t\n", row.reported_content[0] / 100,
             row.reported_content[2] / 100);
}
