#pragma once

#include "libkrige/project/verbs/import/import.hpp"

namespace krige {

/// Gives a layer's samples the columns of a table, by the key of `options.join`. No row is added, and no
/// filled cell is changed.
Result join_table(Job& job, const ImportOptions& options, Layer layer);

}  // namespace krige
