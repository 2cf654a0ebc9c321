#include "libkrige/io/store/geopackage.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "libkrige/core/error.hpp"
#include "libkrige/io/columns/lab_value.hpp"
#include "libkrige/io/store/gis_edits.hpp"
#include "libkrige/io/store/schema.hpp"

namespace krige::geopackage {
namespace {

static_assert(std::endian::native == std::endian::little);

// A geometry is "GP", a version, flags, an SRS id, an optional envelope, then well-known binary.
constexpr std::size_t kHeaderBytes = 8;
constexpr std::size_t kWkbHeaderBytes = 5;
constexpr std::uint32_t kPoint = 1;
constexpr std::uint32_t kMultiPoint = 4;
constexpr std::uint32_t kPointZ = 1001;
constexpr std::uint32_t kLineZ = 1002;

template <typename T>
T read_at(std::string_view bytes, std::size_t offset, bool little_endian) {
  std::array<char, sizeof(T)> raw{};
  std::memcpy(raw.data(), bytes.data() + offset, sizeof(T));
  if (!little_endian) std::ranges::reverse(raw);
  return std::bit_cast<T>(raw);
}

template <typename T>
void append_bytes(std::string& bytes, const T& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof(T));
}

void start_geometry(std::string& bytes, std::int32_t srs, std::uint32_t type) {
  bytes.assign({'G', 'P', 0, 1});
  append_bytes(bytes, srs);
  bytes += '\1';
  append_bytes(bytes, type);
}

// A place with NaN in it is bound as null, and gives false.
bool bind_point(Statement& statement, std::string& bytes, std::int32_t srs, std::span<const double> place) {
  const std::array point{place[0], place.size() > 1 ? place[1] : 0, place.size() > 2 ? place[2] : 0};
  if (std::isnan(point[0] + point[1] + point[2])) {
    statement.bind(1, kNoNumber);
    return false;
  }
  start_geometry(bytes, srs, place.size() > 2 ? kPointZ : kPoint);
  append_bytes(bytes, point);
  statement.bind_blob(1, std::span(bytes).first(bytes.size() - (place.size() > 2 ? 0 : sizeof(double))));
  return true;
}

std::int32_t srs_of(const Database& database, const std::string& table) {
  Statement srs =
      database.query("SELECT srs_id FROM gpkg_contents WHERE table_name = ? COLLATE NOCASE", table);
  return srs.step() ? static_cast<std::int32_t>(srs[0].integer()) : -1;
}

void sql_is_empty(sqlite3_context* context, int /*count*/, sqlite3_value** values) {
  if (SqlValue(values[0]).is_null()) return;  // The result is then null too.
  sqlite3_result_int(context, read_point(SqlValue(values[0]).bytes()) ? 0 : 1);
}

template <std::size_t Axis>
void sql_coordinate(sqlite3_context* context, int /*count*/, sqlite3_value** values) {
  if (const auto point = read_point(SqlValue(values[0]).bytes()))
    sqlite3_result_double(context, (*point)[Axis]);
}

std::string insert_sql(const Database& database, const std::string& table,
                       std::span<const std::string> columns) {
  std::string names = sql_name(geometry_column(database, table));
  std::string parameters = "?";
  for (const std::string& column : columns) {
    names += ", " + sql_name(column);
    parameters += ", ?";
  }
  return fmt::format("INSERT INTO {} ({}) VALUES ({})", sql_name(table), names, parameters);
}

}  // namespace

void start(const Database& database) { database.run_script(schema::kGeoPackage); }

void register_functions(const Database& database) {
  for (const auto& [name, function] : {std::pair{"ST_IsEmpty", &sql_is_empty},
                                       {"ST_MinX", &sql_coordinate<0>},
                                       {"ST_MaxX", &sql_coordinate<0>},
                                       {"ST_MinY", &sql_coordinate<1>},
                                       {"ST_MaxY", &sql_coordinate<1>}}) {
    constexpr int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS;
    if (sqlite3_create_function(database.handle(), name, 1, flags, nullptr, function, nullptr, nullptr) !=
        SQLITE_OK)
      database.fail();
  }
}

std::string_view well_known_binary(std::string_view geometry) {
  constexpr std::array<std::size_t, 8> envelope_bytes{0, 32, 48, 48, 64, 0, 0, 0};
  if (geometry.size() < kHeaderBytes || !geometry.starts_with("GP")) return {};
  const std::size_t start =
      kHeaderBytes + envelope_bytes[(static_cast<unsigned char>(geometry[3]) >> 1U) & 7U];
  return geometry.substr(std::min(start, geometry.size()));
}

std::optional<std::array<double, 3>> read_point(std::string_view geometry) {
  geometry = well_known_binary(geometry);
  std::size_t start = 0;
  // A GIS may save each point as a multipoint of one.
  const std::size_t count_at = start + kWkbHeaderBytes;
  if (geometry.size() > count_at + sizeof(std::uint32_t) &&
      read_at<std::uint32_t>(geometry, start + 1, geometry[start] == 1) % 1000 == kMultiPoint &&
      read_at<std::uint32_t>(geometry, count_at, geometry[start] == 1) == 1) {
    start = count_at + sizeof(std::uint32_t);
  }
  const std::size_t first = start + kWkbHeaderBytes;
  if (geometry.size() < first + 2 * sizeof(double)) return std::nullopt;
  const bool little = geometry[start] == 1;
  const auto type = read_at<std::uint32_t>(geometry, start + 1, little);
  if (type % 1000 != kPoint) return std::nullopt;
  const bool has_z = (type / 1000) % 2 == 1 && geometry.size() >= first + 3 * sizeof(double);
  const std::array point{read_at<double>(geometry, first, little),
                         read_at<double>(geometry, first + 8, little),
                         has_z ? read_at<double>(geometry, first + 16, little) : kNoNumber};
  return std::isfinite(point[0] + point[1]) ? std::optional(point) : std::nullopt;
}

void add_columns(const Database& database, const std::string& table, std::span<const Column> columns) {
  for (const Column& column : columns) {
    database.run(
        fmt::format("ALTER TABLE {} ADD COLUMN {} {}", sql_name(table), sql_name(column.name), column.type));
  }
}

void create_points(const Database& database, const std::string& table, const Crs& crs, bool has_z,
                   bool of_lines) {
  create_features(database, table, crs, has_z, of_lines ? "LINESTRING" : "POINT");
}

void create_features(const Database& database, const std::string& table, const Crs& crs, bool has_z,
                     const char* type) {
  database.run(fmt::format("CREATE TABLE {} (fid INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, geom {})",
                           sql_name(table), type));
  const std::int64_t srs = register_crs(database, crs);
  database.run(
      "INSERT INTO gpkg_contents (table_name, data_type, identifier, srs_id) VALUES (?1, 'features', ?1, ?2)",
      table, srs);
  database.run("INSERT INTO gpkg_geometry_columns VALUES (?, 'geom', ?, ?, ?, 0)", table, type, srs,
               std::int64_t{has_z ? 1 : 0});
}

void drop_points(const Database& database, const std::string& table) {
  database.run("DROP TABLE IF EXISTS " + sql_name(table));
  database.run("DROP TABLE IF EXISTS " + sql_name("rtree_" + table + "_" + geometry_column(database, table)));
  for (const char* registry : {"gpkg_extensions", "gpkg_ogr_contents", "gpkg_data_columns",
                               "gpkg_metadata_reference", "gpkg_geometry_columns", "gpkg_contents"}) {
    if (database.has_table(registry)) {
      database.run(fmt::format("DELETE FROM {} WHERE table_name = ? COLLATE NOCASE", registry), table);
    }
  }
}

void move_point(const Database& database, const std::string& table, std::int64_t fid,
                std::span<const double> place) {
  Statement update = database.query(fmt::format("UPDATE {} SET {} = ? WHERE _rowid_ = {}", sql_name(table),
                                                sql_name(geometry_column(database, table)), fid));
  std::string bytes;
  bind_point(update, bytes, srs_of(database, table), place);
  update.step();
}

Inserter::Inserter(const Database& database, const std::string& table, std::span<const std::string> columns)
    : database_(database),
      table_(table),
      insert_(database.query(insert_sql(database, table, columns))),
      srs_(srs_of(database, table)) {}

void Inserter::set(std::size_t column, double number) { insert_.bind(static_cast<int>(column) + 2, number); }

void Inserter::set(std::size_t column, std::string_view text) {
  if (text.empty()) {
    set(column, kNoNumber);
  } else {
    insert_.bind(static_cast<int>(column) + 2, text);
  }
}

void Inserter::reach(double x, double y) {
  extent_ = {std::min(extent_.xmin, x), std::min(extent_.ymin, y), std::max(extent_.xmax, x),
             std::max(extent_.ymax, y)};
}

void Inserter::insert(std::span<const double> place) {
  if (bind_point(insert_, geometry_, srs_, place)) reach(place[0], place.size() > 1 ? place[1] : 0);
  insert_.step();
}

void Inserter::insert(const Points& line) {
  start_geometry(geometry_, srs_, kLineZ);
  append_bytes(geometry_, static_cast<std::uint32_t>(line.size()));
  for (const double coordinate : line.coordinates) append_bytes(geometry_, coordinate);
  for (std::size_t i = 0; i < line.size(); ++i) reach(line[i][0], line[i][1]);
  insert_.bind_blob(1, geometry_);
  insert_.step();
}

void Inserter::insert(std::span<const unsigned char> binary, const Extent& box) {
  start_geometry(geometry_, srs_, 0);
  geometry_.resize(kHeaderBytes);
  geometry_.append(binary.begin(), binary.end());
  reach(box.xmin, box.ymin);
  reach(box.xmax, box.ymax);
  insert_.bind_blob(1, geometry_);
  insert_.step();
}

void Inserter::finish() {
  if (extent_.width() < 0) return;
  database_.run(
      "UPDATE gpkg_contents SET min_x = min(ifnull(min_x, ?1), ?1), min_y = min(ifnull(min_y, ?2), ?2), "
      "max_x = max(ifnull(max_x, ?3), ?3), max_y = max(ifnull(max_y, ?4), ?4), "
      "last_change = strftime('%Y-%m-%dT%H:%M:%fZ', 'now') WHERE table_name = ?5 COLLATE NOCASE",
      extent_.xmin, extent_.ymin, extent_.xmax, extent_.ymax, table_);
}

}  // namespace krige::geopackage
