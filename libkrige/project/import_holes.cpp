#include "libkrige/project/import_holes.hpp"

#include "libkrige/core/angles.hpp"
#include "libkrige/core/box.hpp"
#include "libkrige/core/error.hpp"
#include "libkrige/io/column_names.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/project/composite.hpp"
#include "libkrige/project/describe.hpp"
#include "libkrige/project/table_import.hpp"

namespace krige {
namespace {

class HoleImport {
 public:
  HoleImport(Job& job, const ImportHolesOptions& options) : job_(job), options_(options) {}

  Result run() {
    open_files();
    const std::string unit = depth_unit();
    if (files_.front().kind == HoleTable::collar) place_collars(files_.front().table, unit);
    settle_units(unit);
    for (const HoleFile& file : files_) read(file);
    const CheckedHoles checked = check_holes(stored_.tables);
    check_joins(checked);
    for (HoleFile& file : files_) write(file, checked);
    move_resurveyed_rows(checked);
    write_traces(checked);
    put_hole_units(job_.store(), stored_.units);
    describe(checked);
    list_problems(checked);
    if (options_.append) composite_again(job_, result_);
    return std::move(result_);
  }

 private:
  [[nodiscard]] std::size_t first_new(HoleTable table) const {
    return stored_.ids[static_cast<std::size_t>(table)].size();
  }

  void open_files() {
    if (options_.append) {
      if (!options_.to_crs.empty())
        throw UsageError("--to-crs cannot go with --append: the holes keep their CRS");
      stored_ = load_holes(job_.store());
    } else if (has_holes(job_.store())) {
      throw Error(
          "{} already has drillholes, which are never replaced. Give --append to add to them, or start "
          "another project",
          job_.store().database().name());
    } else if (options_.files[0].empty()) {
      throw UsageError("--collar is required: the table of where each hole starts");
    }
    std::vector<std::string> all_names;
    for (std::size_t t = 0; t < kHoleTables.size(); ++t) {
      if (options_.files[t].empty()) continue;
      TableOptions reading = options_.points.table;
      if (!options_.sheets[t].empty()) reading.sheet = options_.sheets[t];
      Table& table =
          files_.emplace_back(kHoleTables[t], job_.input(options_.files[t]), reading, options_.columns).table;
      all_names.insert(all_names.end(), table.names.begin(), table.names.end());
      std::vector<std::string> renames = options_.renames;
      std::erase_if(renames, [&](const std::string& text) {
        return !find_name(table.names, text.substr(0, text.find('=')));
      });
      rename_columns(table, renames);
    }
    if (files_.empty()) throw UsageError("give at least one of --collar, --survey, --assay and --geology");
    const HoleColumnNames& named = options_.columns;
    std::vector wanted{named.hole, named.from, named.to, named.depth, named.azimuth, named.dip};
    for (const std::string& text : options_.renames) wanted.push_back(text.substr(0, text.find('=')));
    for (const std::string& name : wanted) {
      if (!name.empty()) require_column(all_names, name, "this set of tables");
    }
  }

  [[nodiscard]] std::string depth_unit() const {
    std::string unit = options_.units;
    for (const HoleFile& file : files_) {
      const std::string stated = file.stated_unit();
      if (!stated.empty() && !unit.empty() && stated != unit) {
        throw Error("{}: its header gives depths in {}, but {} says {}. Put all depths in one unit",
                    file.table.file_name, stated, options_.units.empty() ? "another table" : "--units", unit);
      }
      if (unit.empty()) unit = stated;
    }
    return unit;
  }

  void place_collars(const Table& table, const std::string& unit) {
    PointOptions points = options_.points;
    for (const HeightName kind : {HeightName::z, HeightName::elevation}) {
      for (const std::string& name : table.names) {
        if (points.z.empty() && height_name(name) == kind) points.z = name;
      }
    }
    if (points.z.empty() || lower(points.z) == "none") {
      throw Error("{}: cannot tell which column is the elevation. Give --z from: {}", table.file_name,
                  listed(table.names));
    }
    located_ = options_.append ? locate_in(table, points, stored_.frame)
                               : locate_new(table, points, options_.to_crs);
    stored_.frame = located_.frame;
    result_.warn(located_.warnings);
    const Crs& working = stored_.frame.working;
    // Beside degrees, elevations have no unit but that of the depths.
    const double depths = unit.empty() ? stored_.units.depths : metres_in(unit);
    const double height_factor = located_.crs.is_geographic() && depths > 0 ? depths : 1;
    const std::vector<double> norths = north_bearings(working);
    for (std::size_t row = 0, placed = 0; row < table.rows; ++row) {
      const bool has_place = located_.has_place[row];
      const auto place = located_.points[has_place ? placed : 0];
      stored_.tables.collars.push_back(has_place ? Vector3{place[0], place[1], place[2] * height_factor}
                                                 : Vector3{NAN, NAN, NAN});
      stored_.tables.norths.push_back(has_place ? norths[placed++] : 0);
    }
  }

  // Azimuths refer to the north of the CRS that the collars came in.
  [[nodiscard]] std::vector<double> north_bearings(const Crs& working) const {
    std::vector<double> bearings(located_.points.size());
    const Reprojection back(working, located_.crs);
    if (back.is_identity()) return bearings;
    Points ahead = located_.points;
    back.apply(ahead);
    for (std::size_t i = 0; i < ahead.size(); ++i) ahead[i][1] += located_.crs.is_geographic() ? 1e-4 : 10;
    Reprojection(located_.crs, working).apply(ahead);
    for (std::size_t i = 0; i < ahead.size(); ++i) {
      bearings[i] =
          std::atan2(ahead[i][0] - located_.points[i][0], ahead[i][1] - located_.points[i][1]) / kDegree;
    }
    return bearings;
  }

  void settle_units(const std::string& unit) {
    const Frame& frame = stored_.frame;
    const double of_crs = frame.input.is_geographic() ? 1 : frame.input.metres;
    // A grid in US survey feet has its depths in those.
    const double given = unit.empty() || unit == unit_word(of_crs) ? of_crs : metres_in(unit);
    if (stored_.units.depths == 0) {
      stored_.set_units({given, frame.working.empty() ? given : frame.working.metres});
    } else if (!unit.empty() && unit != unit_word(stored_.units.depths)) {
      depth_factor_ = given / stored_.units.depths;
      result_.say("Depths are converted from {} to the project's {}.", unit, unit_word(stored_.units.depths));
    }
  }

  void read(const HoleFile& file) {
    HoleTables& tables = stored_.tables;
    tables.sources.push_back(std::filesystem::path(file.table.file_name).filename().string());
    std::vector<HoleRow> rows =
        file.rows(depth_factor_, static_cast<std::uint32_t>(tables.sources.size() - 1));
    if (file.keys[4]) {
      const std::string& down = dip_down_[static_cast<std::size_t>(file.kind)] =
          settle_dips(rows, options_.dip_down, file.table.file_name);
      result_.say("In {}, a {} dip points down{}.", tables.sources.back(), down,
                  options_.dip_down.empty() ? ", going by most holes (--dip-down)" : "");
      result_.json.set("dip_down", down);
      if (2 * std::ranges::count_if(rows, [](const HoleRow& row) { return std::abs(row.plunge) < 15; }) >
          std::ssize(rows)) {
        result_.warn(
            {fmt::format("Most dips in {} are near 0, which is read as horizontal. If they are measured "
                         "from the vertical, subtract 90 from each.",
                         tables.sources.back())});
      }
    }
    tables[file.kind].insert(tables[file.kind].end(), rows.begin(), rows.end());
  }

  void check_joins(const CheckedHoles& checked) const {
    const HoleTables& tables = stored_.tables;
    for (const HoleFile& file : files_) {
      const auto holes =
          std::span(checked.hole_of[static_cast<std::size_t>(file.kind)]).subspan(first_new(file.kind));
      if (std::ranges::count(holes, kNoHole) < std::ssize(holes)) continue;
      throw Error(
          "{}: no row belongs to a hole with a collar. Its first hole is '{}', and the first collar's '{}'. "
          "Check the names, or give --hole",
          file.table.file_name, tables[file.kind][first_new(file.kind)].hole,
          tables[HoleTable::collar].empty() ? "" : tables[HoleTable::collar].front().hole);
    }
    for (std::size_t row = first_new(HoleTable::collar); row < tables.collars.size(); ++row) {
      if (checked.hole_of[0][row] == kNoHole) continue;
      const Hole& hole = checked.holes[checked.hole_of[0][row]];
      const double apart = std::sqrt(squared_distance(tables.collars[row], tables.collars[hole.row]));
      if (hole.row >= first_new(HoleTable::collar) || apart < 0.1) continue;
      throw Error(
          "{}, line {}: the project already has a hole '{}', {:.6g} away. Give the new hole another name",
          files_.front().table.file_name, tables[HoleTable::collar][row].line, hole.name, apart);
    }
  }

  // Gives the key columns their fixed names.
  void name_columns(HoleFile& file) const {
    std::vector<std::string>& names = file.table.names;
    const std::array keys = key_columns(file.kind);
    for (const auto& key : file.keys) {
      if (key) names[*key].clear();
    }
    for (std::string& name : names) {
      if (!name.empty() && (find_name(keys, name) || find_name(kAddedHoleColumns, name)))
        name = unused_name(names, name + "_input");
    }
    for (std::size_t k = 0; k < keys.size(); ++k) {
      if (!file.keys[k]) continue;
      names[*file.keys[k]] = keys[k];
      file.table.columns[*file.keys[k]].numeric = k > 0;
      file.table.columns[*file.keys[k]].unit.clear();
    }
  }

  void write(HoleFile& file, const CheckedHoles& checked) {
    Store& store = job_.store();
    Table& table = file.table;
    const std::string name = layer_name(file.kind);
    const bool is_collar = file.kind == HoleTable::collar;
    const bool exists = options_.append && store.database().has_table(name);
    Layer layer =
        exists ? find_layer(store, name) : create_layer(store, name, LayerKind::holes, stored_.frame);
    name_columns(file);
    free_reserved_names(table, layer, result_);
    const Points aligned = exists && is_collar ? align_coordinates(table, located_, layer) : Points();
    if (exists && file.kind >= HoleTable::assay) {
      Layer given = layer;
      std::erase_if(given.columns,
                    [](const LayerColumn& column) { return find_name(kAddedHoleColumns, column.name); });
      Result compared;
      compare_columns(table, given, compared);
      result_.warn(compared.warnings);
    }
    std::vector<LayerWriter::Column> columns = layer_columns(table);
    const std::size_t added = columns.size();
    columns.push_back({kAddedHoleColumns[0]});
    if (file.kind <= HoleTable::survey) columns.push_back({kAddedHoleColumns[1], false});
    if (is_collar) columns.push_back({kAddedHoleColumns[2]});
    const HoleTables& tables = stored_.tables;
    std::size_t row = first_new(file.kind);
    std::size_t placed = 0;
    LayerWriter writer(store, layer, columns, tables.sources[tables[file.kind][row].source]);
    if (file.keys[4]) writer.set(added + 1, kNoNumber, dip_down_[static_cast<std::size_t>(file.kind)]);
    table.for_each([&](const TableRow& cells) {
      if (row % 16'384 == 0)
        report(job_.context().progress, "Importing",
               static_cast<double>(row) / static_cast<double>(tables[file.kind].size()));
      const HoleRow& given = tables[file.kind][row];
      set_cells(writer, std::span(columns).first(added), cells);
      writer.set(*file.keys[0], kNoNumber, given.hole);
      if (file.keys[1] && !std::isnan(given.from)) writer.set(*file.keys[1], given.from);
      if (file.keys[2] && !std::isnan(given.to)) writer.set(*file.keys[2], given.to);
      writer.set(added, given.line);
      if (is_collar) writer.set(added + 2, tables.norths[row]);
      if (!aligned.empty() && !std::isnan(tables.collars[row][0])) {
        for (std::size_t axis = 0; axis < 3; ++axis)
          writer.set(located_.columns[axis], aligned[placed][axis]);
        ++placed;
      }
      writer.insert(place_of(tables, checked, file.kind, row++));
    });
    writer.finish();
    put_import(store, {name, store.stored_path(table.file_name), std::to_string(table.fingerprint),
                       table.rows, job_.context().command});
  }

  // A new survey or collar moves the rows that its hole already had.
  void move_resurveyed_rows(const CheckedHoles& checked) {
    std::vector<bool> is_moved(checked.holes.size());
    for (const HoleTable table : {HoleTable::collar, HoleTable::survey}) {
      for (const std::uint32_t hole :
           std::span(checked.hole_of[static_cast<std::size_t>(table)]).subspan(first_new(table))) {
        if (hole != kNoHole) is_moved[hole] = true;
      }
    }
    for (std::size_t t = 1; t < kHoleTables.size(); ++t) {
      for (std::size_t row = 0; row < stored_.ids[t].size(); ++row) {
        if (checked.hole_of[t][row] == kNoHole || !is_moved[checked.hole_of[t][row]]) continue;
        geopackage::move_point(job_.store().database(), layer_name(kHoleTables[t]), stored_.ids[t][row],
                               place_of(stored_.tables, checked, kHoleTables[t], row));
      }
    }
  }

  void write_traces(const CheckedHoles& checked) {
    PointTable table{stored_.frame, {3, {}}, {{"hole"}, {"length"}}};
    for (const Hole& hole : checked.holes) {
      table.points.push_back(hole.trace.at(0));
      table.lines.push_back(hole.trace.line(hole.length));
      table.fields[0].texts.push_back(hole.name);
      table.fields[1].numbers.push_back(hole.length);
    }
    write_layer(job_.store(), "hole_traces", LayerKind::traces, table);
  }

  void describe(const CheckedHoles& checked) {
    const auto added = [&](HoleTable table) { return stored_.tables[table].size() - first_new(table); };
    std::size_t holes = 0;
    double length = 0;
    for (const Hole& hole : checked.holes) {
      holes += hole.row >= first_new(HoleTable::collar) ? 1 : 0;
      length += hole.length;
    }
    const std::string unit = unit_word(stored_.units.depths);
    result_.json.set("holes", holes)
        .set("intervals", added(HoleTable::assay))
        .set("surveys", added(HoleTable::survey))
        .set("geology", added(HoleTable::geology))
        .set("appended", options_.append)
        .set("total_holes", checked.holes.size())
        .set("total_length", length)
        .set("depth_unit", unit.empty() ? Json() : Json(unit));
    describe_frame(stored_.frame, result_.json);
    result_.text.insert(0,
                        fmt::format("{} {}, with {}, {} and {}.\n", options_.append ? "Appended" : "Imported",
                                    counted(holes, "hole"), counted(added(HoleTable::survey), "survey"),
                                    counted(added(HoleTable::assay), "assay interval"),
                                    counted(added(HoleTable::geology), "geology interval")));
    result_.say("Coordinates: {}. Depths are in {}.", frame_text(stored_.frame),
                unit.empty() ? "the same unit, which tonnage will need (--units)" : unit);
    result_.say("Layer 'hole_traces' shows {}, {:.1f}{} in all.", counted(checked.holes.size(), "hole"),
                length, unit.empty() ? "" : ' ' + unit);
  }

  void list_problems(const CheckedHoles& checked) {
    const PointTable table = problem_table(stored_, checked);
    write_layer(job_.store(), "hole_problems", LayerKind::problems, table);
    if (!options_.problems.empty()) write_points(job_.output(options_.problems, "import-holes"), table);
    Json all = Json::array();
    for (std::size_t i = 0; i < table.points.size(); ++i) {
      Json entry = Json::object();
      for (const Field& field : table.fields) {
        entry.set(field.name, field.is_integer ? Json(std::lround(field.numbers[i])) : Json(field.texts[i]));
      }
      all.push(entry);
    }
    result_.json.set("problems", all);
    describe_problems(stored_.tables, checked, result_);
    if (checked.problems.empty()) return result_.say("No problems found.");
    result_.say("The whole list of {} is in layer 'hole_problems'{}.",
                counted(checked.problems.size(), "problem"),
                options_.problems.empty() ? "; --problems FILE.csv writes it out"
                                          : " and " + options_.problems.string());
  }

  Job& job_;
  const ImportHolesOptions& options_;
  Result result_;
  StoredHoles stored_;
  std::vector<HoleFile> files_;
  Located located_;
  std::array<std::string, 2> dip_down_;  ///< Of the collars and the surveys.
  double depth_factor_ = 1;
};

}  // namespace

Result import_holes(Job& job, const ImportHolesOptions& options) {
  Result result = HoleImport(job, options).run();
  job.keep_finding("import-holes", "", result, job.context().command);
  return result;
}

}  // namespace krige
