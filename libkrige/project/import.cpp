#include "libkrige/project/import.hpp"

#include <algorithm>
#include <cmath>

#include "libkrige/core/error.hpp"
#include "libkrige/io/column_names.hpp"
#include "libkrige/io/fingerprint.hpp"
#include "libkrige/io/limits.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/project/describe.hpp"

namespace krige {
namespace {

void rename_columns(Table& table, const std::vector<std::string>& renames) {
  std::vector<std::string> names = table.names;
  for (const std::string& rename : renames) {
    const std::size_t equals = rename.find('=');
    if (equals == std::string::npos || equals + 1 == rename.size()) {
      throw UsageError("--rename takes OLD=NEW, not '{}'", rename);
    }
    names[table.column(rename.substr(0, equals))] = rename.substr(equals + 1);
  }
  for (std::size_t i = 0; i < names.size() && !renames.empty(); ++i) {
    if (find_name(names, names[i]) != i)
      throw UsageError("--rename gives two columns the name '{}'", names[i]);
  }
  table.names = names;
}

void free_reserved_names(Table& table, const Layer& layer, Result& result) {
  std::vector<std::string> reserved = kLayerOwnColumns;
  for (const LayerColumn& column : layer.columns) reserved.push_back(column.text_column);
  for (std::string& name : table.names) {
    if (!find_name(reserved, name)) continue;
    const std::string stored = unused_name(table.names, name + "_input");
    result.say("Column '{}' is stored as '{}', since the layer needs that name.", name, stored);
    name = stored;
  }
}

Layer layer_to_extend(const Store& store, const std::string& name) {
  if (!name.empty()) {
    Layer layer = find_layer(store, name);
    if (layer.kind != LayerKind::samples) {
      throw Error("layer '{}' holds {}, which is made anew each time. Append to a layer of samples", name,
                  name_of(layer.kind));
    }
    return layer;
  }
  std::vector<std::string> names;
  for (const Layer& layer : list_layers(store)) {
    if (layer.kind == LayerKind::samples) names.push_back(layer.name);
  }
  if (names.empty())
    throw Error("{} has no samples to append to. Leave out --append", store.database().name());
  if (names.size() > 1)
    throw Error("there are several layers of samples. Give --layer with one of: {}", listed(names));
  return find_layer(store, names.front());
}

std::string new_layer_name(const Store& store, const ImportOptions& options) {
  const std::string wanted = options.layer.empty() ? options.file.stem().string() : options.layer;
  std::string name = options.layer.empty() && is_reserved_layer_name(wanted) ? "samples_" + wanted : wanted;
  for (int suffix = 2; store.database().has_table(name); ++suffix) {
    if (!options.reuse) {
      throw Error(
          "{} already has a layer '{}', and samples are never replaced. Give --append to add these rows "
          "to it, or --layer with a new name",
          store.database().name(), name);
    }
    name = fmt::format("{}_{}", wanted, suffix);
  }
  return name;
}

// The layer's coordinate columns stay in one CRS and under one name, whatever an appended table calls them.
// Returns the values for those columns if they are not the table's own.
Points align_coordinates(Table& table, const Located& located, const Layer& layer) {
  for (std::size_t axis = 0; axis < located.columns.size(); ++axis) {
    const std::string& wanted = layer.frame.axes[axis];
    const auto holder = find_name(table.names, wanted);
    if (holder && *holder != located.columns[axis])
      table.names[*holder] = unused_name(table.names, wanted + "_input");
    table.names[located.columns[axis]] = wanted;
  }
  if (located.crs.empty() || same_crs(located.crs, layer.frame.input)) return {};
  Points places = located.points;
  Reprojection(layer.frame.working, layer.frame.input).apply(places);
  return places;
}

void compare_columns(const Table& table, const Layer& layer, Result& result) {
  const std::vector<std::string> present = layer.column_names();
  std::vector<std::string> added;
  std::vector<std::string> absent;
  for (std::size_t i = 0; i < table.names.size(); ++i) {
    const auto found = find_name(present, table.names[i]);
    if (!found) added.push_back(table.names[i]);
    const std::string& unit = table.columns[i].unit;
    if (found && !unit.empty() && !layer.columns[*found].unit.empty() &&
        words_of(unit) != words_of(layer.columns[*found].unit)) {
      throw Error(
          "{}: column '{}' is in {}, but the layer's is in {}. Convert it, or keep it apart with --rename",
          table.file_name, table.names[i], unit, layer.columns[*found].unit);
    }
  }
  for (const std::string& name : present) {
    if (name != "source" && !find_name(table.names, name)) absent.push_back(name);
  }
  if (present.size() + added.size() > limits::kColumns + 1) {
    throw Error("the layer would pass the limit of {}. Match columns with --rename",
                counted(limits::kColumns, "column"));
  }
  result.json.set("new_columns", added).set("absent_columns", absent);
  if (!added.empty()) {
    result.warn(
        {fmt::format("New to layer '{}', and blank in its earlier rows: {}. To match a column that it has, "
                     "use --rename OLD=NEW.",
                     layer.name, listed(added, 20))});
  }
  if (!absent.empty()) {
    result.warn(
        {fmt::format("Not in {}, and so blank in the new rows: {}.", table.file_name, listed(absent, 20))});
  }
}

void store_rows(Job& job, const Table& table, const Located& located, const Layer& layer,
                const Points& aligned) {
  std::vector<LayerWriter::Column> columns;
  for (std::size_t i = 0; i < table.names.size(); ++i) {
    const TableColumn& column = table.columns[i];
    columns.push_back({table.names[i], column.numeric,
                       column.below + column.above + column.missing + column.texts > 0, column.unit});
  }
  for (const std::size_t axis : located.columns)
    columns[axis] = {table.names[axis], true, false, table.columns[axis].unit};
  LayerWriter writer(job.store(), layer, columns, std::filesystem::path(table.file_name).filename().string());
  std::size_t row = 0;
  std::size_t placed = 0;
  table.for_each([&](const TableRow& cells) {
    if (row % 16'384 == 0)
      report(job.context().progress, "Importing", static_cast<double>(row) / static_cast<double>(table.rows));
    if (!located.has_place[row++]) return;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const bool numeric = columns[i].numeric && writer.is_numeric(i);
      const double number = numeric ? cells.number(i) : kNoNumber;
      if (numeric && std::isnan(number)) {
        writer.set(i, number, cells.lab_text(i));
      } else {
        writer.set(i, number, cells.text(i));
      }
    }
    for (std::size_t axis = 0; axis < aligned.dims && !aligned.empty(); ++axis) {
      writer.set(located.columns[axis], aligned[placed][axis]);
    }
    writer.insert(located.points[placed++]);
  });
  writer.finish();
}

void describe_columns(const Table& table, const Located& located, Result& result) {
  Json columns = Json::array();
  std::vector<std::string> censored;
  for (std::size_t i = 0; i < table.names.size(); ++i) {
    const TableColumn& column = table.columns[i];
    const std::string& name = table.names[i];
    Json entry =
        Json::object({{"name", name}, {"type", column.numeric ? "number" : "text"}, {"unit", column.unit}});
    if (column.numeric) {
      entry.set("numbers", column.numbers)
          .set("below_detection", column.below)
          .set("above_limit", column.above)
          .set("unreadable", column.texts)
          .set("missing", table.rows - column.numbers - column.below - column.above - column.texts);
      if (column.below + column.above > 0)
        censored.push_back(fmt::format("{} ({})", name, column.below + column.above));
    }
    columns.push(entry);
    if (located.frame.dims() == 2 && height_name(name) == HeightName::z && column.numbers > 0) {
      result.say("Column '{0}' is not used as a coordinate; for 3D, give --z {0}.", name);
    }
  }
  result.json.set("columns", columns);
  result.say("Columns: {}.", listed(table.names, 30));
  if (!table.encoding.empty() && !is_among(table.encoding, "ASCII UTF-8 UTF-16")) {
    result.say("The text was read as {}. If letters look wrong, give --encoding, such as utf-8.",
               table.encoding);
  }
  if (!censored.empty())
    result.say("Cells beyond a detection limit, kept as written: {}.", listed(censored, 20));
}

std::string import_fingerprint(const Table& table, const Located& located, const ImportOptions& options) {
  const std::vector<double>& places = located.points.coordinates;
  return fingerprint_of(fmt::format("{} {} {} {} {}", table.fingerprint, listed(options.renames),
                                    located.frame.working.label, options.points.table.decimal,
                                    hash_bytes(places.data(), places.size() * sizeof(double))));
}

}  // namespace

Result import_samples(Job& job, const ImportOptions& options) {
  Store& store = job.store();
  Result result;
  if (options.append && !options.to_crs.empty()) {
    throw UsageError("--to-crs cannot go with --append: the rows are moved to the layer's working CRS");
  }
  Layer layer;
  if (options.append) {
    layer = layer_to_extend(store, options.layer);
  } else {
    layer.name = new_layer_name(store, options);
  }
  Table table(job.input(options.file), options.points.table);
  rename_columns(table, options.renames);
  Located located = options.append ? locate_in(table, options.points, layer.frame)
                                   : locate_new(table, options.points, options.to_crs, options.value);
  if (!options.value.empty()) require_column(table.names, options.value, table.file_name);
  free_reserved_names(table, layer, result);
  const std::size_t rows = located.points.size();
  const std::string fingerprint = import_fingerprint(table, located, options);
  bool is_known = false;
  for (const StoredImport& earlier : list_imports(store)) {
    if (earlier.fingerprint != fingerprint || !store.database().has_table(earlier.layer)) continue;
    if (options.append && earlier.layer != layer.name) continue;
    is_known =
        options.reuse && (options.layer.empty() || lower(earlier.layer).starts_with(lower(options.layer)));
    if (is_known) layer = find_layer(store, earlier.layer);
    if (options.append && !is_known) {
      result.warn({fmt::format("These rows were already imported from {}. Repeats count once in a fit.",
                               earlier.path)});
    }
  }

  if (is_known) {
    result.say("{} is already in layer '{}'.", table.file_name, layer.name);
  } else {
    Points aligned;
    if (options.append) {
      aligned = align_coordinates(table, located, layer);
      compare_columns(table, layer, result);
    } else {
      for (std::size_t axis = 0; axis < located.columns.size(); ++axis) {
        located.frame.axes[axis] = table.names[located.columns[axis]];
      }
      layer = create_layer(store, layer.name, LayerKind::samples, located.frame);
    }
    store_rows(job, table, located, layer, aligned);
    put_import(store,
               {layer.name, store.stored_path(options.file), fingerprint, rows, job.context().command});
    result.say("{} {} of {} to layer '{}'{}.", options.append ? "Appended" : "Imported", counted(rows, "row"),
               table.file_name, layer.name,
               rows < table.rows ? fmt::format(", and skipped {}", table.rows - rows) : "");
  }
  result.json.set("layer", layer.name)
      .set("rows", rows)
      .set("skipped", table.rows - rows)
      .set("appended", options.append);
  describe_frame(layer.frame, result.json);
  result.say("Coordinates: {}.", frame_text(layer.frame));
  if (layer.frame.dims() == 3 && !options.append && options.points.z.empty() &&
      options.points.coords.empty()) {
    result.say("The samples are taken as 3D; for a flat map, give --z none.");
  }
  describe_columns(table, located, result);
  result.warn(located.warnings);
  return result;
}

}  // namespace krige
