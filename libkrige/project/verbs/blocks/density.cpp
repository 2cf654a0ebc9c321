#include <algorithm>

#include "libkrige/core/statistics.hpp"
#include "libkrige/io/columns/identity.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/project/describe.hpp"
#include "libkrige/project/verbs/blocks/tonnage.hpp"
#include "libkrige/project/verbs/holes/hole_store.hpp"
#include "libkrige/resource/density.hpp"

namespace krige {
namespace {

constexpr double kDensest = DensityRange::kDensest;

double checked_density(double density) {
  if (density > 0 && density < kDensest) return density;
  throw UsageError(
      "--density is in t/m³, such as 2.7, so it cannot be {}. For a tonnage factor in ft³/ton, give 32.04 "
      "divided by it",
      density);
}

std::vector<double> listed_densities(const std::vector<std::string>& words, const BlockModel& blocks,
                                     const OpenModel& model) {
  const std::vector<std::string> names = model.domain_names();
  std::vector<double> by_name(names.size(), kNoNumber);
  double others = kNoNumber;
  for (const std::string& word : words) {
    const std::size_t equals = word.rfind('=');
    const double density = plain_number(word.substr(equals + 1));
    if (std::isnan(density) || (equals == std::string::npos && !std::isnan(others)))
      throw UsageError(
          "--density takes one number with a decimal point, a column, or DOMAIN=NUMBER,..., not '{}'",
          listed(words));
    const auto domain = find_name(names, word.substr(0, equals));
    if (equals != std::string::npos && !domain) {
      throw Error("--density {}: the model has no such domain. {}", word,
                  model.has_domains() ? "It has: " + listed(names) : "Fit it with --domain");
    }
    (equals == std::string::npos ? others : by_name[*domain]) = checked_density(density);
  }
  for (std::size_t d = 0; d < names.size(); ++d) {
    if (std::isnan(by_name[d])) by_name[d] = others;
    if (std::isnan(by_name[d]))
      throw Error("--density gives nothing for domain '{}'. Add it, or a plain number for all others",
                  names[d]);
  }
  std::vector<double> densities(blocks.sites.size(), by_name[0]);
  std::ranges::transform(blocks.sites.domains, densities.begin(),
                         [&](int domain) { return by_name[domain]; });
  return densities;
}

std::vector<double> densities_of_rows(const std::string& column, const Targets& onto,
                                      const BlockModel& blocks) {
  RawColumn raw = onto.raw_column(column, {});
  raw.apply_nodata();
  std::vector<double> densities = pick(raw.values, blocks.cells);
  const auto lacking =
      std::ranges::count_if(densities, [](double density) { return !(density > 0 && density < kDensest); });
  if (lacking > 0)
    throw Error("column '{}' has no density in t/m³ for {}. Fill them in", column, counted(lacking, "block"));
  return densities;
}

// One slip, such as 27 for 2.7, weighs on every block near it. In a composite it could no longer be seen.
void refuse_impossible_densities(const Store& store, const std::string& layer, const std::string& column) {
  const std::vector<std::string> names = find_layer(store, layer).column_names();
  if (!find_name(names, column)) return;
  SampleQuery query{.layer = layer, .value = "", .numbers = {column}, .labels = naming_columns(names)};
  if (find_name(names, "line") && layer == layer_name(HoleTable::assay))
    query.labels = {"source", "line", "hole"};
  const LoadedSamples rows = load_samples(store, query);
  const DensityRange range(rows.numbers[0]);
  if (!std::isnan(range.median)) checked_density(range.median);
  std::vector<std::string> slips;
  for (std::size_t i = 0; i < rows.ids.size(); ++i) {
    if (!range.excludes(rows.numbers[0][i])) continue;
    std::vector<std::string> cells;
    for (std::size_t k = 0; k < rows.labels.size(); ++k)
      cells.push_back(query.labels[k] + ' ' + rows.labels[k].names[rows.labels[k].codes[i]]);
    slips.push_back(fmt::format("{} in row {}{}", rows.numbers[0][i], rows.ids[i],
                                cells.empty() ? "" : " (" + listed(cells) + ')'));
  }
  if (slips.empty()) return;
  throw Error(
      "column '{}' of layer '{}' has {}, which is no density in t/m³ beside others near {:.3g}. Correct or "
      "blank it, or give --density a number",
      rows.query.numbers[0], layer, listed(slips, 3), range.median);
}

std::vector<double> kriged_densities(Job& job, const std::string& column, const BlockModel& blocks,
                                     const OpenModel& model, Result& result) {
  if (model.is_from_holes() && job.store().database().has_table(layer_name(HoleTable::assay)))
    refuse_impossible_densities(job.store(), layer_name(HoleTable::assay), column);
  refuse_impossible_densities(job.store(), model.loaded.layer.name, column);
  const ModelColumns columns{.hole = model.record.columns.hole,
                             .domain = model.record.columns.domain,
                             .domain_map = model.record.columns.domain_map};
  SampleQuery query{model.loaded.layer.name, column};
  columns.add_to(query, model.frame().dims());
  const LoadedSamples loaded = load_samples(job.store(), query);
  if (loaded.ids.empty()) throw Error("no sample has a number for '{}'. Give --density a number", column);
  Samples samples = to_samples(job, loaded, columns, result);
  assign_domains(samples, loaded, columns, model.domain_names());
  std::vector<Index> measured = all_rows(samples.size());
  if (const std::size_t zeros = std::erase_if(measured, [&](Index i) { return samples.values[i] <= 0; });
      zeros > 0)
    result.warn({fmt::format("{}: {} of zero or less taken as not measured.", loaded.query.value,
                             counted(zeros, "value"))});
  samples = samples.subset(measured);
  const double overall = checked_density(mean_of(samples.values));
  result.say("Density is kriged from {} of '{}', whose mean is {}.", counted(samples.size(), "sample"),
             loaded.query.value, rounded(overall));
  for (int d = 0; model.has_domains() && d < std::ssize(model.record.parts); ++d) {
    if (std::ranges::count(samples.sites.domains, d) == 0 && std::ranges::count(blocks.sites.domains, d) > 0)
      result.warn(
          {fmt::format("Domain '{}' has no density, so it takes the mean of all.", model.domain_names()[d])});
  }
  return krige_densities(samples, blocks.sites);
}

}  // namespace

std::vector<double> block_densities(Job& job, const std::vector<std::string>& density, const OpenBlocks& open,
                                    const OpenModel& model, Result& result) {
  const BlockModel& blocks = open.blocks;
  if (density.empty()) throw UsageError("--density is required, in t/m³");
  const std::string& word = density.front();
  if (density.size() > 1 || word.find('=') != std::string::npos || !std::isnan(plain_number(word)))
    return listed_densities(density, blocks, model);
  if (open.onto && open.onto->has_column(word)) return densities_of_rows(word, *open.onto, blocks);
  return kriged_densities(job, word, blocks, model, result);
}

}  // namespace krige
