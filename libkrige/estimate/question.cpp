#include "libkrige/estimate/question.hpp"

#include <array>

#include "libkrige/core/parallel.hpp"
#include "libkrige/simd/panels.hpp"

namespace krige {
namespace {

using simd::kLanes;

/// From the prior variance, for each column of a panel.
std::array<double, simd::kPanel> changes_of(const Projection& projection) {
  std::array<double, simd::kPanel> changes{};
  simd::add_column_squares(-1, projection.explained.panel(0), projection.explained.rows(), changes.data());
  for (const Matrix* doubt : {&projection.trend_doubt, &projection.anchor_doubt})
    simd::add_column_squares(1, doubt->panel(0), doubt->rows(), changes.data());
  return changes;
}

void write_answer(const Projection& projection, std::span<const double> changes, std::size_t column,
                  double* out) {
  for (std::size_t response = 0; response < projection.means.rows(); ++response)
    *out++ = projection.means(response, column);
  *out = changes[column];
}

}  // namespace

std::vector<double> terms_at(const Evidence& evidence, const Sites& targets) {
  const TrendBasis& basis = evidence.observations.basis;
  basis.check(targets);
  if (!targets.directions.empty()) require_slopes(evidence.model.kernel);
  std::vector<double> terms(targets.size() * basis.size());
  parallel_chunks(targets.size(), 1 << 13, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) basis.evaluate(targets, i, terms.data() + i * basis.size());
  });
  return terms;
}

Question::Question(const Evidence& evidence, const Sites& targets, std::size_t responses, bool with_lagrange,
                   bool with_points)
    : targets_(targets),
      responses_(responses),
      terms_(terms_at(evidence, targets)),
      coarse_(CoarseBlocks::of(evidence, targets)),
      with_lagrange_(with_lagrange),
      with_points_(with_points && coarse_) {
  if (coarse_ && with_points && evidence.model.trend.degree > 0)
    point_terms_ = terms_at(evidence, coarse_->points());
}

void Question::put_to(const KrigingSystem& system, std::span<const Index> rows, double* out) const {
  thread_local Projection projection;
  thread_local CoarseBlocks::View view;
  if (coarse_) coarse_->look_from(system.members(), system.layout(), view);
  for (std::size_t first = 0; first < rows.size(); first += simd::kPanel) {
    const auto own = rows.subspan(first, std::min(simd::kPanel, rows.size() - first));
    if (coarse_) {
      project_coarsely(system, view, own, projection, out);
    } else {
      system.project(targets_, terms_, own, projection);
    }
    const std::array changes = changes_of(projection);
    for (std::size_t j = 0; j < own.size(); ++j, out += width()) {
      write_answer(projection, changes, j, out);
      if (with_lagrange_) out[responses_ + 1] = system.lagrange(terms_, own[j], projection, j);
    }
  }
}

void Question::project_coarsely(const KrigingSystem& system, const CoarseBlocks::View& view,
                                std::span<const Index> rows, Projection& blocks, double* out) const {
  thread_local Projection points;
  for (std::size_t first = 0; first < rows.size(); first += kLanes) {
    const auto own = rows.subspan(first, std::min(kLanes, rows.size() - first));
    const auto average = [&](const Matrix& from, Matrix& to) {
      if (first == 0) to.zero(from.rows(), rows.size());
      simd::average_quarters(from.panel(0), from.rows(), to.panel(0), first);
    };
    coarse_->covariance(view, own, points.explained);
    if (with_points_) {
      std::array<Index, simd::kPanel> columns{};
      for (std::size_t j = 0; j < columns.size(); ++j) {
        const Index row = own[std::min(j % kLanes, own.size() - 1)];
        columns[j] = point_terms_.empty() ? row : static_cast<Index>(row * kCoarsePoints + j / kLanes);
      }
      system.explain(point_terms_.empty() ? terms_ : point_terms_, columns, points);
      const std::array changes = changes_of(points);
      for (std::size_t j = 0; j < own.size(); ++j) {
        for (std::size_t p = 0; p < kCoarsePoints; ++p)
          write_answer(points, changes, p * kLanes + j, out + (first + j) * width() + start_of_point(p));
      }
      // A projection is linear in its target.
      for (const auto part : {&Projection::means, &Projection::trend_doubt, &Projection::anchor_doubt})
        average(points.*part, blocks.*part);
    }
    average(points.explained, blocks.explained);
  }
  if (!with_points_) system.explain(terms_, rows, blocks);
}

}  // namespace krige
