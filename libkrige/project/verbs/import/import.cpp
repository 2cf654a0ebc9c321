#include "libkrige/project/verbs/import/import.hpp"

#include <algorithm>
#include <cmath>

#include "libkrige/core/error.hpp"
#include "libkrige/io/columns/column_names.hpp"
#include "libkrige/io/columns/value_formula.hpp"
#include "libkrige/io/fingerprint.hpp"
#include "libkrige/io/store/gis_edits.hpp"
#include "libkrige/io/table/stray_rows.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/project/describe.hpp"
#include "libkrige/project/verbs/import/join.hpp"
#include "libkrige/project/verbs/import/table_import.hpp"

namespace krige {
namespace {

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
  if (const std::string trouble = rename_trouble(store); names.empty() && !trouble.empty())
    throw Error("{}", trouble);
  if (names.empty())
    throw Error("{} has no samples to add to. Leave out --append or --join", store.database().name());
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

Located locate_appended(const Table& table, PointOptions options, const Layer& layer) {
  options.are_samples = true;
  Located located = locate_in(table, options, layer.frame);
  if (options.crs.empty() && table.crs.empty() && layer.extent)
    require_near_layer(table, located, *layer.extent);
  return located;
}

void store_rows(Job& job, const Table& table, const Located& located, const Layer& layer,
                const Points& aligned) {
  std::vector<LayerWriter::Column> columns = layer_columns(table);
  for (const std::size_t axis : located.columns)
    columns[axis] = {table.names[axis], true, false, table.columns[axis].unit};
  LayerWriter writer(job.store(), layer, columns, std::filesystem::path(table.file_name).filename().string());
  std::size_t row = 0;
  std::size_t placed = 0;
  table.for_each([&](const TableRow& cells) {
    if (row % 16'384 == 0)
      report(job.context().progress, "Importing", static_cast<double>(row) / static_cast<double>(table.rows));
    if (!located.has_place[row++]) return;
    set_cells(writer, columns, cells);
    for (std::size_t axis = 0; axis < aligned.dims && !aligned.empty(); ++axis) {
      writer.set(located.columns[axis], aligned[placed][axis]);
    }
    writer.insert(located.points[placed++]);
  });
  writer.finish();
}

/// Of the columns that `run` will map, one that could be taken for z. Refuses a lone value that the table
/// lacks.
std::string mapped_height(const Table& table, const std::string& values) {
  const std::vector<std::string> items = split_names(values, table.names);
  if (values.empty() || items.size() > 1) {
    const auto height = std::ranges::find_if(
        items, [](const std::string& name) { return height_name(name) != HeightName::no; });
    return height == items.end() ? "" : *height;
  }
  SampleQuery query{"", values};
  read_formula(query, table.names);
  std::string height = values;
  for (const std::string& name : value_columns(query)) {
    require_column(table.names, name, table.file_name);
    if (height_name(name) != HeightName::no) height = name;
  }
  return height;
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
  if (!options.join.empty()) {
    if (options.append || !options.to_crs.empty())
      throw UsageError("--join cannot go with --append or --to-crs");
    return join_table(job, options, layer_to_extend(store, options.layer));
  }
  Layer layer;
  if (options.append) {
    layer = layer_to_extend(store, options.layer);
  } else {
    layer.name = new_layer_name(store, options);
  }
  Table table(job.input(options.file), options.points.table);
  rename_columns(table, options.renames, options.append);
  Located located =
      options.append ? locate_appended(table, options.points, layer)
                     : locate_new(table, options.points, options.to_crs, mapped_height(table, options.value));
  warn_of_outliers(table, located);
  free_reserved_names(table, layer, result);
  const std::size_t rows = located.points.size();
  const std::string fingerprint = import_fingerprint(table, located, options);
  bool is_known = false;
  for (const StoredImport& earlier : list_imports(store)) {
    if (earlier.fingerprint != fingerprint || !store.database().has_table(earlier.layer)) continue;
    if (options.append && earlier.layer != layer.name) continue;
    if (options.reuse && lower(earlier.layer).starts_with(lower(options.layer))) {
      is_known = true;
      layer = find_layer(store, earlier.layer);
    }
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
      match_elements(store, table, layer, result);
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
  result.say_each(table.notes);
  result.say_each(located.notes);
  describe_columns(table, located.frame.dims() == 2, result);
  result.warn(located.warnings);
  if (!is_known) job.keep_finding("import", layer.name, result, fingerprint);
  return result;
}

}  // namespace krige
