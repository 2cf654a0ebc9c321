#include "libkrige/model/detail/conditionals.hpp"

#include <atomic>

#include "libkrige/core/parallel.hpp"
#include "libkrige/simd/arrays.hpp"

namespace krige {

using simd::kLanes;

bool whitening_rows(Conditionals conditionals, std::span<const Index> rows, std::span<const Index> neighbours,
                    WhiteningRows& out) {
  auto& [size, members, weights, table] = out;
  const std::size_t width = conditionals.width();
  size = neighbours.size() / rows.size() + 1;
  members.resize(rows.size() * size);
  weights.resize(rows.size() * size);
  table.resize(rows.size() * width);
  simd::Buffer columns(width * size * kLanes);
  simd::Buffer whitened;
  for (std::size_t first = 0; first < rows.size(); first += kLanes) {
    const std::size_t lanes = std::min(kLanes, rows.size() - first);
    if (!conditionals.factor(rows.subspan(first, lanes),
                             neighbours.subspan(first * (size - 1), lanes * (size - 1)))) {
      return false;
    }
    conditionals.gather_table(columns.data());
    whitened.assign(width * kLanes, 0);
    simd::lane_add_dots(conditionals.weights(), 1, columns.data(), width, size, whitened.data());
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      for (std::size_t k = 0; k < size; ++k) {
        members[(first + lane) * size + k] = conditionals.member(k, lane);
        weights[(first + lane) * size + k] = conditionals.weights()[k * kLanes + lane];
      }
      for (std::size_t j = 0; j < width; ++j) table[(first + lane) * width + j] = whitened[j * kLanes + lane];
    }
  }
  return true;
}

bool Conditionals::factor(std::span<const Index> rows, std::span<const Index> neighbours) {
  const std::size_t given = neighbours.size() / rows.size();
  size_ = given + 1;
  members_.assign(size_ * kLanes, kNoIndex);
  for (std::size_t lane = 0; lane < rows.size(); ++lane) {
    for (std::size_t k = 0; k < given; ++k) members_[k * kLanes + lane] = neighbours[lane * given + k];
    members_[given * kLanes + lane] = rows[lane];
  }
  covariance_.lay_out(observations_.sites(), members_, layout_, observations_.scales);
  if (as_targets_)
    std::fill_n(
        &layout_.attributes[static_cast<std::size_t>(Attribute::kSource) * layout_.stride + given * kLanes],
        kLanes, -1);

  const std::size_t arrays = 1 + covariance_.kernel().derivative_count();
  diagonals_ = diagonal_memory_.arrays(arrays, layout_.stride);
  triangles_ = triangle_memory_.arrays(arrays, simd::items_below(size_) * kLanes);
  covariance_.diagonal(layout_, true, {diagonals_[0], {diagonals_[1], diagonals_.stride}});
  covariance_.triangle(layout_, {triangles_[0], {triangles_[1], triangles_.stride}});
  for (std::size_t k = 0; k < arrays && jitter_ > 0; ++k) {
    simd::sum_products({{1 + jitter_, diagonals_[k]}}, layout_.stride, diagonals_[k]);
  }
  if (!observations_.noise.empty() || !layout_.weights.empty()) {
    for (std::size_t i = 0; i < members_.size(); ++i) {
      const Index member = members_[i];
      diagonals_[0][i] += member == kNoIndex ? 1 : observations_.noise_of(member);
    }
  }
  if (!simd::lane_cholesky(lower(), kLeastPivot)) return false;
  weights_.resize(members_.size());
  simd::lane_last_row(lower(), weights_.data());
  return true;
}

simd::LaneMatrix Conditionals::derivative(std::size_t unknown) const {
  const bool is_diagonal = covariance_.kernel().moves_only_noise(unknown);
  return {size_, diagonals_[1 + unknown], is_diagonal ? nullptr : triangles_[1 + unknown]};
}

void Conditionals::gather_table(double* columns) const {
  const std::size_t width = observations_.width();
  const std::size_t observed = observations_.size();
  for (std::size_t j = 0; j < width; ++j) {
    const double* column = observations_.table.data() + j;
    for (const Index member : members_) *columns++ = member < observed ? column[member * width] : 0;
  }
}

bool whiten_in_order(const Conditionals& prototype, std::span<const Index> rows,
                     const std::function<std::vector<Index>(std::size_t, std::size_t)>& neighbours,
                     const std::function<void(const WhiteningRows&)>& use) {
  constexpr std::size_t kRun = 512;
  std::vector<WhiteningRows> runs(8 * static_cast<std::size_t>(thread_count()));
  for (std::size_t first = 0; first < rows.size(); first += runs.size() * kRun) {
    const std::size_t count = std::min(runs.size() * kRun, rows.size() - first);
    std::atomic<bool> singular = false;
    parallel_chunks(count, kRun, [&](std::size_t begin, std::size_t end) {
      const std::vector<Index> listed = neighbours(first + begin, first + end);
      if (!whitening_rows(prototype, rows.subspan(first + begin, end - begin), listed, runs[begin / kRun]))
        singular = true;
    });
    if (singular) return false;
    for (std::size_t run = 0; run * kRun < count; ++run) use(runs[run]);
  }
  return true;
}

}  // namespace krige
