#include "libkrige/simulate/detail/coregionalised_fields.hpp"

#include "libkrige/core/parallel.hpp"
#include "libkrige/core/random.hpp"

namespace krige {

CoregionalisedFields::CoregionalisedFields(const Kernel& kernel, std::size_t dims,
                                           const SimulationOptions& options)
    : options_(options), variables_(kernel.factors()[0]->cross.size) {
  const std::vector<CrossMatrix> matrices = cross_matrices(kernel);
  for (const Factor* factor : kernel.factors()) {
    Structure& structure = structures_.emplace_back(Structure{square_root(matrices[structures_.size()]), {}});
    Kernel unit{.factor = *factor};
    unit.factor.sill = 1;
    for (std::size_t v = 0; v < variables_ && !factor->is_error(); ++v)
      structure.fields.push_back(PriorField::draw(unit, dims,
                                                  Random(options.seed, {structures_.size(), v}).bits(),
                                                  options.first, options.count, false));
  }
}

void CoregionalisedFields::add_structures(const Sites& sites, std::size_t width, const AddFields& add_fields,
                                          Matrix& out) const {
  // The variables of a place follow one another, and a field is worked out once for them all.
  std::vector<Index> distinct, positions;
  for (Index j = 0; j < sites.size(); ++j) {
    if (j == 0 || !sites.support_ids.empty() || !std::ranges::equal(sites.places[j], sites.places[j - 1]))
      distinct.push_back(j);
    positions.push_back(static_cast<Index>(distinct.size() - 1));
  }
  const Sites places = sites.subset(distinct);
  for (const Structure& structure : structures_) {
    for (std::size_t w = 0; w < structure.fields.size(); ++w) {
      Matrix drawn(options_.count, places.size() * width);
      add_fields(structure.fields[w], places, drawn);
      parallel_chunks(sites.size(), 8 * Matrix::kPanel, [&](std::size_t begin, std::size_t end) {
        for (std::size_t k = 0; k < out.rows(); ++k) {
          for (std::size_t j = begin; j < end; ++j) {
            const double loading =
                structure.root[static_cast<std::size_t>(sites.variables[j]) * variables_ + w];
            for (std::size_t i = 0; i < width; ++i)
              out(k, j * width + i) += loading * drawn(k, positions[j] * width + i);
          }
        }
      });
    }
  }
}

void CoregionalisedFields::add_nuggets(const Sites& sites, Matrix& out) const {
  for (std::size_t s = 0; s < structures_.size(); ++s) {
    if (!structures_[s].fields.empty()) continue;
    parallel_chunks(sites.size(), 8 * Matrix::kPanel, [&](std::size_t begin, std::size_t end) {
      for (std::size_t j = begin; j < end; ++j) {
        const bool is_specimen = !sites.sources.empty() && sites.sources[j] >= 0;
        const std::uint64_t key =
            is_specimen ? static_cast<std::uint64_t>(sites.sources[j]) : key_of(sites.places[j]);
        const double* loadings =
            &structures_[s].root[static_cast<std::size_t>(sites.variables[j]) * variables_];
        for (std::size_t k = 0; k < out.rows(); ++k) {
          Random random(options_.seed, {s, key, options_.first + k});
          for (std::size_t w = 0; w < variables_; ++w) out(k, j) += loadings[w] * random.normal();
        }
      }
    });
  }
}

}  // namespace krige
