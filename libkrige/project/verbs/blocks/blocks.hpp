#pragma once

#include "libkrige/project/verbs/blocks/open_blocks.hpp"
#include "libkrige/resource/block_grades.hpp"

namespace krige {

struct BlocksOptions {
  ModelChoice model;
  BlockRules rules;
  std::string name = "blocks";  ///< Of the stored layout.
  std::filesystem::path out;
};

/// Estimates blocks, checks their mean, writes them, and stores their layout. Needs Access::record.
Result make_blocks(Job& job, const BlocksOptions& options);

/// Compares the blocks' mean with the declustered samples': overall, by domain and in swaths. Sets `check`,
/// `check_near`, `domains` and `swaths`.
void check_block_means(const BlockModel& blocks, const OpenModel& model, const BlockGrades& grades,
                       Result& result);

/// Whether a `check` of `check_block_means` was warned of.
bool is_doubted(const Json& check);

}  // namespace krige
