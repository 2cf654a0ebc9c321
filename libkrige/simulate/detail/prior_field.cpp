#include "libkrige/simulate/detail/prior_field.hpp"

#include <array>
#include <cmath>
#include <map>
#include <numeric>

#include "libkrige/core/error.hpp"
#include "libkrige/core/parallel.hpp"
#include "libkrige/kernel/axes.hpp"
#include "libkrige/simd/panels.hpp"
#include "libkrige/simd/waves.hpp"
#include "libkrige/simulate/detail/faulted_waves.hpp"
#include "libkrige/simulate/detail/spectrum.hpp"

namespace krige {
namespace {

using Part = PriorField::Part;
using Term = std::vector<const Factor*>;
using Spectra = std::map<const Factor*, Spectrum>;

/// For each term. With fewer, single waves show as stripes.
constexpr std::size_t kWaves = 1024;
/// A product of Gaussian fields has the right covariance, and the mean of this many is nearly Gaussian.
constexpr std::size_t kProductCopies = 32;
constexpr std::size_t kMostTerms = 256;

/// The kernel as a sum of products, without its errors.
std::vector<Term> terms_of(const Kernel& kernel) {
  if (kernel.is_noise() || (kernel.kind == Kernel::Kind::kFactor && kernel.factor.is_error())) return {};
  if (kernel.kind == Kernel::Kind::kFactor) return {{&kernel.factor}};
  std::vector<Term> terms(kernel.kind == Kernel::Kind::kProduct ? 1 : 0);
  for (const Kernel& part : kernel.parts) {
    const std::vector<Term> more = terms_of(part);
    if (kernel.kind == Kernel::Kind::kSum) {
      terms.insert(terms.end(), more.begin(), more.end());
      continue;
    }
    if (terms.size() * more.size() > kMostTerms)
      throw Error("This kernel multiplies out to over {} terms, too many to simulate. Use a simpler one.",
                  kMostTerms);
    std::vector<Term> crossed;
    for (const Term& left : terms) {
      for (Term right : more) {
        right.insert(right.end(), left.begin(), left.end());
        crossed.push_back(right);
      }
    }
    terms = crossed;
  }
  return terms;
}

/// A product's frequency is the sum of its factors'. The first factor's are spread evenly, on a shifted
/// lattice.
Part waves_of(const Term& factors, const Spectra& spectra, std::size_t dims, std::size_t count,
              Random& random) {
  Part part{.waves = std::vector<double>(count * (dims + 2))};
  const std::array shifts{random.uniform(), random.uniform()};
  for (std::size_t w = 0; w < count; ++w) {
    const std::span wave(&part.waves[w * (dims + 2)], dims + 2);
    const auto step = static_cast<double>(w);
    std::array strata{(step + random.uniform()) / static_cast<double>(count),
                      std::fmod(shifts[0] + step * std::numbers::phi, 1),
                      std::fmod(shifts[1] + step * std::numbers::sqrt2, 1)};
    double weight = 2 / static_cast<double>(count);
    for (const Factor* factor : factors) {
      weight *= spectra.at(factor).draw(strata, random, wave.subspan(2));
      // The sign of one factor's frequency matters against another's.
      strata = {random.uniform(), 2 * random.uniform(), random.uniform()};
    }
    wave[0] = std::sqrt(weight);
    wave[1] = random.uniform();
  }
  return part;
}

Part plane_of(const Factor& factor, std::size_t dims, Random& random) {
  const std::vector<double> axes = length_metric(factor, dims).matrix;
  Part part{factor.shape == Shape::kPolynomial ? random.normal() : 0, std::vector<double>(dims)};
  for (std::size_t axis = 0; axis < dims; ++axis) {
    const double slope = random.normal();
    for (std::size_t k = 0; k < dims; ++k) part.slopes[k] += slope * axes[axis * dims + k];
  }
  for (std::size_t k = 0; k < factor.origin.size(); ++k) part.level -= part.slopes[k] * factor.origin[k];
  return part;
}

Matrix panels_of(const Points& points) {
  Matrix panels(points.dims, points.size());
  for (std::size_t j = 0; j < panels.columns(); ++j) {
    for (std::size_t k = 0; k < points.dims; ++k) panels(k, j) = points[j][k];
  }
  return panels;
}

void add_split_waves(const simd::Waves& all, const Matrix& offsets, const Matrix& places, Matrix& out) {
  constexpr std::size_t kAtOnce = 32;  // Their rows of one panel stay in the first cache.
  Matrix left(2 * kAtOnce, offsets.columns());
  Matrix right(2 * kAtOnce, Matrix::kPanel);
  for (std::size_t first = 0; first < all.count; first += kAtOnce) {
    const simd::Waves waves{all.numbers + first * (all.dims + 2), std::min(kAtOnce, all.count - first),
                            all.dims};
    for (std::size_t q = 0; q < left.panels(); ++q)
      simd::split_waves(waves, offsets.panel(q), true, left.panel(q));
    for (std::size_t p = 0; p < places.panels(); ++p) {
      simd::split_waves(waves, places.panel(p), false, right.panel(0));
      for (std::size_t q = 0; q < left.panels(); ++q)
        simd::multiply_add(1, left.panel(q), right.panel(0), 2 * waves.count, left.width(q), places.width(p),
                           out.panel(p, q * Matrix::kPanel));
    }
  }
}

Matrix values_of(const Part& part, const Matrix& offsets, const Matrix& places) {
  const std::size_t dims = places.rows();
  const simd::Waves waves{part.waves.data(), part.waves.size() / (dims + 2), dims};
  Matrix values(offsets.columns(), places.columns());
  if (offsets.columns() > 1) {
    add_split_waves(waves, offsets, places, values);
  } else {
    Matrix moved(dims, Matrix::kPanel);
    for (std::size_t p = 0; p < places.panels(); ++p) {
      for (std::size_t at = 0; at < dims * Matrix::kPanel; ++at)
        moved.panel(0)[at] = places.panel(p)[at] + offsets(at / Matrix::kPanel, 0);
      simd::sum_waves(waves, moved.panel(0), values.panel(p));
    }
  }
  if (part.level == 0 && part.slopes.empty()) return values;
  for (std::size_t i = 0; i < values.rows(); ++i) {
    for (std::size_t j = 0; j < values.columns(); ++j) {
      values(i, j) += part.level;
      for (std::size_t k = 0; k < part.slopes.size(); ++k)
        values(i, j) += part.slopes[k] * (offsets(k, i) + places(k, j));
    }
  }
  return values;
}

/// One copy of a term, with a sill of 1: a part for each factor that is not stationary, and one for the rest.
std::vector<Part> parts_of(const Term& term, const Spectra& spectra, std::size_t dims, std::size_t waves,
                           Random& random, bool is_faulted) {
  std::vector<Part> parts;
  Term stationary;
  for (const Factor* factor : term) {
    const Draw draw = factor->traits().draw;
    if (draw == Draw::kSpectrum) stationary.push_back(factor);
    if (draw == Draw::kIncrements) {
      Part& part = parts.emplace_back(waves_of({factor}, spectra, dims, 4 * waves, random));
      Points origin{dims, factor->origin};
      origin.coordinates.resize(dims);
      part.level = -values_of(part, panels_of(origin), Matrix(dims, 1))(0, 0);
    } else if (draw == Draw::kPlanes) {
      const int degree =
          factor->shape == Shape::kPolynomial ? static_cast<int>(factor->exponent.number()) : 1;
      for (int k = 0; k < degree; ++k) parts.push_back(plane_of(*factor, dims, random));
    }
  }
  if (!stationary.empty() || is_faulted) parts.push_back(waves_of(stationary, spectra, dims, waves, random));
  if (parts.empty()) parts.push_back({random.normal()});
  return parts;
}

void scale(Part& part, std::size_t dims, double by) {
  part.level *= by;
  for (double& slope : part.slopes) slope *= by;
  for (std::size_t at = 0; at < part.waves.size(); at += dims + 2) part.waves[at] *= by;
}

}  // namespace

std::vector<PriorField> PriorField::draw(const Kernel& kernel, std::size_t dims, std::uint64_t seed,
                                         std::size_t first, std::size_t count, bool local,
                                         const Faults* faults) {
  const std::vector<Term> terms = terms_of(kernel);
  Spectra spectra;
  for (const Factor* factor : kernel.factors()) {
    const Draw draw = factor->traits().draw;
    if (draw == Draw::kUnknown) throw Error("The kernel {}() cannot be simulated.", info(factor->shape).name);
    if (draw == Draw::kSpectrum || draw == Draw::kIncrements) spectra.try_emplace(factor, *factor, dims);
  }
  std::vector<PriorField> fields(count);
  parallel_for(count, [&](std::size_t k) {
    fields[k].faults_ = faults;
    for (std::size_t t = 0; t < terms.size(); ++t) {
      if ((terms[t].front()->local > 0) != local) continue;
      Random random(seed, {first + k, t});
      double sill = 1;
      for (const Factor* factor : terms[t]) sill *= factor->sill.number();
      const std::size_t copies =
          parts_of(terms[t], spectra, dims, 1, random, faults != nullptr).size() > 1 ? kProductCopies : 1;
      for (std::size_t copy = 0; copy < copies; ++copy) {
        fields[k].products_.push_back(
            parts_of(terms[t], spectra, dims, copies > 1 ? kWaves / 16 : kWaves, random, faults != nullptr));
        scale(fields[k].products_.back()[0], dims, std::sqrt(sill / static_cast<double>(copies)));
      }
    }
  });
  return fields;
}

Matrix PriorField::at(const Points& offsets, const Points& places) const {
  const Matrix rows = panels_of(offsets);
  const Matrix columns = panels_of(places);
  Matrix sum(offsets.size(), places.size());
  const std::size_t cells = sum.rows() * sum.panels() * Matrix::kPanel;
  for (const std::vector<Part>& parts : products_) {
    const auto part_at = [&](std::size_t k) {
      if (faults_ == nullptr || k + 1 < parts.size()) return values_of(parts[k], rows, columns);
      const std::vector<double>& waves = parts[k].waves;
      return faulted_waves({waves.data(), waves.size() / (places.dims + 2), places.dims}, *faults_, offsets,
                           places);
    };
    Matrix product = part_at(0);
    for (std::size_t k = 1; k < parts.size(); ++k) {
      const Matrix next = part_at(k);
      std::transform(next.panel(0), next.panel(0) + cells, product.panel(0), product.panel(0),
                     std::multiplies());
    }
    std::transform(product.panel(0), product.panel(0) + cells, sum.panel(0), sum.panel(0), std::plus());
  }
  return sum;
}

}  // namespace krige
