#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "libkrige/io/crs/crs.hpp"
#include "libkrige/io/store/database.hpp"

/// The GeoPackage format, as far as tables of points and lines need it.
namespace krige::geopackage {

/// Adds the format's own tables to an empty database.
void start(const Database& database);

/// The SQL functions that a GIS's spatial index calls from its triggers.
void register_functions(const Database& database);

/// The CRS's `srs_id`, after adding it to the file if it is new.
std::int64_t register_crs(const Database& database, const Crs& crs);

/// A geometry without its header and envelope, which each program writes in its own way.
std::string_view well_known_binary(std::string_view geometry);

/// x, y and z of a geometry; z is NaN if it has none. Nothing unless it is a point.
std::optional<std::array<double, 3>> read_point(std::string_view geometry);

struct Column {
  std::string name;
  std::string type;  ///< REAL, INTEGER or TEXT
};

/// Makes a table of `fid` and `geom`.
void create_points(const Database& database, const std::string& table, const Crs& crs, bool has_z,
                   bool of_lines = false);
/// The same for any type of geometry, by its name in the format.
void create_features(const Database& database, const std::string& table, const Crs& crs, bool has_z,
                     const char* type);
void add_columns(const Database& database, const std::string& table, std::span<const Column> columns);

/// Removes a table with whatever a GIS has attached to it.
void drop_points(const Database& database, const std::string& table);

void move_point(const Database& database, const std::string& table, std::int64_t fid,
                std::span<const double> place);

/// Adds rows to a table of points, or of lines.
class Inserter {
 public:
  Inserter(const Database& database, const std::string& table, std::span<const std::string> columns);

  /// A value holds until it is set again. NaN and empty text are NULL.
  void set(std::size_t column, double number);
  void set(std::size_t column, std::string_view text);
  /// A place with NaN in it gives a row with no geometry.
  void insert(std::span<const double> place);
  /// The vertices are in 3D.
  void insert(const Points& line);
  /// Any geometry, as well-known binary.
  void insert(std::span<const unsigned char> binary, const Extent& box);
  /// Records the table's new extent.
  void finish();

 private:
  void reach(double x, double y);

  const Database& database_;
  std::string table_;
  Statement insert_;
  std::int32_t srs_;
  std::string geometry_;
  Extent extent_ = extent_of({});
};

}  // namespace krige::geopackage
