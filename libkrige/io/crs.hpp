#pragma once

#include <memory>
#include <string>
#include <vector>

#include "libkrige/core/grid.hpp"
#include "libkrige/core/points.hpp"

namespace krige {

/// A horizontal coordinate reference system, or none. It is plain data, so that using a stored one does not
/// open PROJ's database. x is always easting or longitude.
struct Crs {
  std::string wkt;    ///< WKT2; empty for no CRS.
  std::string label;  ///< "EPSG:28992", or a name.
  std::string unit;   ///< "metre", "US survey foot", "degree"
  double metres = 0;  ///< In one unit; 0 for degrees, and for no CRS.

  [[nodiscard]] bool empty() const { return wkt.empty(); }
  [[nodiscard]] bool is_geographic() const { return !empty() && metres == 0; }
};

/// From EPSG:28992, a bare code, WKT, a PROJ string, a .prj file or "none". `flag` is named in errors.
Crs parse_crs(const std::string& text, const std::string& flag = "--crs");
Crs wgs84();
bool same_crs(const Crs& a, const Crs& b);

/// Moves points from one CRS to another; does nothing if they are the same, or if either is none.
/// It may be shared between threads.
class Reprojection {
 public:
  Reprojection() = default;
  Reprojection(const Crs& from, const Crs& to);

  /// Points with no place in the new CRS become NaN. A third coordinate follows a change of length unit.
  void apply(Points& points) const;
  /// The box around the moved box.
  [[nodiscard]] Extent apply(const Extent& extent) const;
  [[nodiscard]] bool is_identity() const { return !state_; }

 private:
  struct State;
  std::shared_ptr<State> state_;
};

/// Where distances are measured: `input` if it is projected with a scale error under 1% over the points,
/// else a local projection in metres, or `requested` unless that is none. Doubts go to `warnings`.
Crs choose_working_crs(const Points& points, const Crs& input, const Crs& requested,
                       std::vector<std::string>& warnings);

/// Whether a box lies within the range of longitudes and latitudes.
bool fits_degrees(const Extent& extent);

/// The four numbers of --extent, in the CRS named by --extent-crs if that is given, as a box in the working
/// CRS. Refuses a box that misses `data`, with a hint about degrees or swapped axes.
Extent working_extent(const std::vector<double>& numbers, const std::string& extent_crs, const Crs& working,
                      const Extent& data);

/// Refuses `area`, which the user named by `what`, if it lies far from `data`.
void require_near_data(const Extent& area, const Extent& data, const std::string& what);

}  // namespace krige
