#include "libkrige/io/locate.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "libkrige/core/error.hpp"
#include "libkrige/io/column_names.hpp"
#include "libkrige/io/limits.hpp"
#include "libkrige/io/text.hpp"

namespace krige {
namespace {

using Positions = std::vector<std::size_t>;

Positions named_columns(const Table& table, const PointOptions& options) {
  if (options.x.empty() != options.y.empty()) throw UsageError("give both --x and --y, or neither");
  if (!options.coords.empty() && !(options.x + options.z).empty()) {
    throw UsageError("give either --coords or --x, --y and --z");
  }
  if (options.coords.size() > limits::kCoordinates) {
    throw UsageError("--coords takes at most {} columns", limits::kCoordinates);
  }
  Positions columns;
  for (const std::string& name : options.x.empty() ? options.coords : std::vector{options.x, options.y}) {
    columns.push_back(table.column(name));
  }
  return columns;
}

std::vector<AxisPair> filled_pairs(const Table& table) {
  std::vector<AxisPair> pairs = find_axis_pairs(table.names);
  if (pairs.size() > 1)
    std::erase_if(pairs, [&](const auto& pair) { return table.columns[pair.x].numbers == 0; });
  return pairs;
}

Positions plan_columns(const Table& table, const Crs& crs) {
  if (!table.geometry.empty()) return {table.geometry[0], table.geometry[1]};
  std::vector<AxisPair> pairs = filled_pairs(table);
  if (pairs.empty()) {
    throw Error("{}: cannot tell which columns are the coordinates. Give --x and --y from: {}",
                table.file_name, listed(table.names));
  }
  std::ranges::stable_partition(pairs,
                                [&](const AxisPair& pair) { return pair.degrees == crs.is_geographic(); });
  if (pairs.size() > 1 && pairs[0].rank == pairs[1].rank) {
    throw Error("{}: both '{}' and '{}' could be x. Give --x and --y", table.file_name,
                table.names[pairs[0].x], table.names[pairs[1].x]);
  }
  return {pairs[0].x, pairs[0].y};
}

std::optional<std::size_t> height_column(const Table& table, HeightName kind) {
  if (table.geometry.size() == 3 && kind == HeightName::z) return table.geometry[2];
  for (std::size_t i = 0; i < table.names.size(); ++i) {
    if (table.columns[i].numbers > 0 && height_name(table.names[i]) == kind) return i;
  }
  return std::nullopt;
}

// Whether most rows lie straight above or below the row before, as they do down a vertical hole.
bool rows_are_stacked(const Table& table, const Positions& plan, std::size_t height) {
  std::size_t stacked = 0;
  std::array<double, 3> last{kNoNumber, kNoNumber, kNoNumber};
  table.for_each([&](const TableRow& row) {
    const std::array place{row.number(plan[0]), row.number(plan[1]), row.number(height)};
    if (place[0] == last[0] && place[1] == last[1] && place[2] != last[2]) ++stacked;
    last = place;
  });
  return 2 * stacked >= table.rows;
}

// In an x, y, z table with nothing else to map, z is the value.
std::optional<std::size_t> guess_height(const Table& table, const Positions& plan, const std::string& value) {
  const auto z = height_column(table, HeightName::z);
  const auto height = z ? z : height_column(table, HeightName::elevation);
  if (!height || lower(table.names[*height]) == lower(value)) return std::nullopt;
  std::size_t values = 0;
  for (std::size_t i = 0; i < table.names.size(); ++i) {
    const TableColumn& column = table.columns[i];
    if (column.numeric && column.numbers > 0 && !is_label_name(table.names[i])) ++values;
  }
  if (values <= 3) return std::nullopt;
  if (!z || !table.has_header) return rows_are_stacked(table, plan, *height) ? height : std::nullopt;
  bool all_zero = true;  // As GIS formats write a point that has no height.
  table.for_each([&](const TableRow& row) { all_zero = all_zero && !(std::abs(row.number(*z)) > 0); });
  return all_zero && !table.geometry.empty() ? std::nullopt : height;
}

void read_places(const Table& table, Located& located) {
  const Positions& columns = located.columns;
  std::vector<std::string> names;
  for (const std::size_t column : columns) {
    if (find_name(names, table.names[column])) {
      throw UsageError("column '{}' is given for two coordinates", table.names[column]);
    }
    names.push_back(table.names[column]);
  }
  located.points.dims = columns.size();
  located.points.coordinates.reserve(table.rows * columns.size());
  std::vector<double> place(columns.size());
  std::vector<std::string> examples;
  table.for_each([&](const TableRow& row) {
    std::ranges::transform(columns, place.begin(), [&](std::size_t column) { return row.number(column); });
    const bool coded = place.size() > 1 && place[0] == place[1] && (place[0] == -9999 || place[0] == -99999);
    const auto bad = std::ranges::find_if(place, [&](double c) { return coded || !(std::abs(c) < 1e30); });
    located.has_place.push_back(bad == place.end());
    if (bad != place.end()) {
      const std::size_t column = columns[static_cast<std::size_t>(bad - place.begin())];
      if (examples.size() < 5) {
        examples.push_back(
            fmt::format("line {} ({} is '{:.30}')", row.line, table.names[column], row.text(column)));
      }
      return;
    }
    if (located.crs.is_geographic() && !fits_degrees({place[0], place[1], place[0], place[1]})) {
      throw Error(
          "{}, line {}: {}, {} is not a longitude and latitude, as {} needs. Check --crs, and whether "
          "x and y are swapped",
          table.file_name, row.line, place[0], place[1], located.crs.label);
    }
    located.points.push_back(place);
  });
  if (located.points.empty()) {
    throw Error(
        "{}: no row has numbers for {}: {}. Name the coordinates with --x and --y; degrees must be "
        "decimal",
        table.file_name, listed(names), listed(examples));
  }
  if (!examples.empty()) {
    located.warnings.push_back(fmt::format("{}: {} without coordinates, such as {}.", table.file_name,
                                           counted(table.rows - located.points.size(), "row"),
                                           listed(examples)));
  }
}

// Degrees lie in range, and either are named so, or have decimals and cover little ground far from 0, 0.
void check_for_degrees(const Table& table, Located& located) {
  if (located.points.dims < 2 || located.points.dims > 3) return;
  const Extent box = extent_of(located.points);
  if (!fits_degrees(box) && !fits_degrees({box.ymin, box.xmin, box.ymax, box.xmax})) return;
  const std::vector names{table.names[located.columns[0]], table.names[located.columns[1]]};
  const std::vector<AxisPair> pairs = find_axis_pairs(names);
  const bool named = !pairs.empty() && pairs[0].degrees;
  const bool fine = std::ranges::any_of(
      located.points.coordinates, [](double c) { return std::abs(100 * c - std::round(100 * c)) > 1e-6; });
  const double offset = std::max({box.xmin, -box.xmax, box.ymin, -box.ymax});
  const bool compact = offset > std::max(box.width(), box.height());
  if (!named && (!fine || (!located.crs.empty() && !compact))) return;
  const std::string message = fmt::format(
      "{}: '{}' and '{}' look like degrees. Give --crs EPSG:4326 (or their own datum) if they are, or --crs "
      "none if they are a local grid",
      table.file_name, names[0], names[1]);
  if (named || (compact && located.crs.empty())) throw Error("{}", message);
  located.warnings.push_back(message + '.');
}

void place_rows(const Table& table, const PointOptions& options, Located& located) {
  if (!located.crs.empty() && located.columns.size() < 2) throw UsageError("a CRS needs two coordinates");
  read_places(table, located);
  const bool bare = located.frame.axes.empty() || !located.crs.empty();
  if (bare && !located.crs.is_geographic() && lower(options.crs) != "none" && options.coords.empty()) {
    check_for_degrees(table, located);
  }
}

void move_to_working(const Table& table, Located& located) {
  Reprojection(located.crs, located.frame.working).apply(located.points);
  if (std::ranges::any_of(located.points.coordinates, [](double c) { return std::isnan(c); })) {
    throw Error("{}: some points in {} have no place in {}. Check --crs, and whether x and y are swapped",
                table.file_name, located.crs.label, located.frame.working.label);
  }
}

// x and y, if the table also has lon and lat and they show that x and y are in the working CRS.
Positions own_plan_columns(const Table& table, const Frame& frame) {
  Positions columns;
  for (const char* name : {"x", "y", "lon", "lat"}) {
    if (const auto found = find_name(table.names, name)) columns.push_back(*found);
  }
  if (columns.size() < 4 || frame.working.empty()) return {};
  Points given;
  Points degrees;
  table.for_each([&](const TableRow& row) {
    if (given.size() == 100) return;
    given.push_back(std::array{row.number(columns[0]), row.number(columns[1])});
    degrees.push_back(std::array{row.number(columns[2]), row.number(columns[3])});
  });
  Reprojection(wgs84(), frame.working).apply(degrees);
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (std::hypot(given[i][0] - degrees[i][0], given[i][1] - degrees[i][1]) < 1)
      return {columns[0], columns[1]};
  }
  return {};
}

Positions columns_like(const Table& table, const Frame& frame, std::size_t first, std::size_t last) {
  Positions columns;
  for (std::size_t axis = first; axis < last; ++axis) columns.push_back(table.column(frame.axes[axis]));
  return columns;
}

void find_plan_in(const Table& table, const PointOptions& options, const Frame& frame, Located& located) {
  const bool bare = options.crs.empty() && table.geometry.empty();
  if (bare) located.columns = own_plan_columns(table, frame);
  if (!located.columns.empty()) {
    located.crs = frame.working;
    return;
  }
  const bool same_names =
      frame.dims() > 1 && find_name(table.names, frame.axes[0]) && find_name(table.names, frame.axes[1]);
  // A GIS layer's axes are called x and y whatever they hold, so such names say less than lon and lat do.
  const bool telling = frame.axes[0] != "x" || filled_pairs(table).size() < 2;
  const bool by_name = frame.dims() == 1 || (same_names && (bare ? telling : filled_pairs(table).empty()));
  located.columns = by_name ? columns_like(table, frame, 0, std::min<std::size_t>(2, frame.dims()))
                            : plan_columns(table, located.crs);
}

}  // namespace

Located locate_new(const Table& table, const PointOptions& options, const std::string& to_crs,
                   const std::string& value) {
  Located located;
  located.columns = named_columns(table, options);
  const bool guessed = located.columns.empty();
  if (!options.crs.empty()) {
    located.crs = parse_crs(options.crs);
  } else if (guessed) {
    located.crs = table.crs;
  } else if (!table.crs.empty() && options.coords.empty()) {
    throw Error("{}: its CRS, {}, is that of its geometry. Give --crs for the columns that you named",
                table.file_name, table.crs.label);
  }
  if (guessed) located.columns = plan_columns(table, located.crs);
  if (options.z.empty() && guessed) {
    if (const auto height = guess_height(table, located.columns, value)) located.columns.push_back(*height);
  } else if (!options.z.empty() && lower(options.z) != "none") {
    located.columns.push_back(table.column(options.z));
  }
  place_rows(table, options, located);
  for (const std::size_t column : located.columns) located.frame.axes.push_back(table.names[column]);
  located.frame.input = located.crs;
  const Crs requested = to_crs.empty() ? Crs() : parse_crs(to_crs, "--to-crs");
  located.frame.working = choose_working_crs(located.points, located.crs, requested, located.warnings);
  move_to_working(table, located);
  return located;
}

Located locate_in(const Table& table, const PointOptions& options, const Frame& frame) {
  Located located;
  located.frame = frame;
  located.columns = named_columns(table, options);
  const bool has_own_crs = located.columns.empty() && !table.crs.empty();
  located.crs = !options.crs.empty() ? parse_crs(options.crs) : has_own_crs ? table.crs : frame.input;
  if (frame.working.empty() && located.crs.is_geographic()) {
    throw Error(
        "{} is in {}, but the samples have no CRS. Import them with --crs, or give --crs none to take "
        "its numbers as they are",
        table.file_name, located.crs.label);
  }
  if (located.columns.empty()) find_plan_in(table, options, frame, located);
  if (options.coords.empty() && frame.dims() > 2) {
    auto height = options.z.empty() ? find_name(table.names, frame.axes[2]) : table.column(options.z);
    if (!height) height = height_column(table, HeightName::z);
    if (!height) height = height_column(table, HeightName::elevation);
    if (!height) {
      throw Error("{} has no column '{}', the samples' third coordinate. Give --z from: {}", table.file_name,
                  frame.axes[2], listed(table.names));
    }
    located.columns.push_back(*height);
    for (const std::size_t column : columns_like(table, frame, 3, frame.dims()))
      located.columns.push_back(column);
  }
  if (located.columns.size() != frame.dims()) {
    throw Error("--coords names {}, but the samples have {}", counted(located.columns.size(), "column"),
                listed(frame.axes));
  }
  place_rows(table, options, located);
  move_to_working(table, located);
  return located;
}

}  // namespace krige
