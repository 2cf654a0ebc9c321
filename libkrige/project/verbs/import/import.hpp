#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "libkrige/project/job.hpp"

namespace krige {

struct ImportOptions {
  std::filesystem::path file;
  std::string layer;  ///< By default the file's name or, with `append`, the only layer of samples.
  PointOptions points;
  std::string to_crs;
  bool append = false;
  std::vector<std::string> renames;  ///< Each OLD=NEW.

  /// The column of ids by which the table's columns are added to a layer's samples: KEY, or KEY=COL if the
  /// table has another name for it.
  std::string join;

  /// For `run`: the column that will be mapped. It must exist, and is never taken for z.
  std::string value;
  /// For `run`: if this table is in the project already, use its layer; if only the name is taken, choose
  /// another. Either way no sample is lost.
  bool reuse = false;
};

/// Reads a table of points into a layer, whose name is `layer` in the result's JSON. Needs Access::create.
Result import_samples(Job& job, const ImportOptions& options);

}  // namespace krige
