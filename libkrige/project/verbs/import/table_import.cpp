#include "libkrige/project/verbs/import/table_import.hpp"

#include <cmath>

#include "libkrige/core/error.hpp"
#include "libkrige/core/statistics.hpp"
#include "libkrige/io/columns/column_names.hpp"
#include "libkrige/io/limits.hpp"
#include "libkrige/io/store/samples.hpp"
#include "libkrige/io/text.hpp"

namespace krige {
namespace {

std::string unit_held_in(const LayerColumn& column) {
  return column.unit.empty() ? grade_unit_in(column.name) : column.unit;
}

bool is_same_unit(const std::string& first, const std::string& second) {
  const Unit* a = unit_in(first);
  const Unit* b = unit_in(second);
  if (a == nullptr || b == nullptr) return words_of(first) == words_of(second);
  return a->converts_to(*b) && a->size() == b->size();
}

void keep_named_unit(Table& table, std::size_t column, const std::string& new_name) {
  const std::string& name = table.names[column];
  const Unit* stated = unit_in(name);
  if (stated == nullptr || !table.columns[column].unit.empty()) return;
  if (const Unit* wanted = unit_in(new_name); wanted != nullptr && !is_same_unit(name, new_name)) {
    throw Error(
        "{}: column '{}' is in {}, but '{}' is in {}, and --rename does not convert. Convert the column in "
        "the file, or leave out --rename to keep it apart",
        table.file_name, name, stated->name, new_name, wanted->name);
  }
  if (stated->is_grade()) table.columns[column].unit = stated->name;
}

/// What a name such as CU or Cu_mgkg is a grade of. Empty if it says any more, such as a method.
std::string element_of(const std::string& name) {
  const std::vector<std::string> words = words_of(name);
  const auto is_unit_word = [](const std::string& word) {
    return is_among(word, "ppm ppb pct percent wt mg ug ng kg g t gt gpt opt mgkg ugkg");
  };
  return is_grade_name(name) && std::all_of(words.begin() + 1, words.end(), is_unit_word) ? words[0] : "";
}

double positive_median(std::vector<double> values) {
  std::erase_if(values, [](double value) { return !(value > 0); });
  std::ranges::sort(values);
  return values.empty() ? kNoNumber : quantile_of_sorted(values, 0.5);
}

// Units of grade differ by a thousand times or more.
bool are_of_like_size(const Store& store, const Table& table, std::size_t column, const Layer& layer,
                      const std::string& name) {
  std::vector<double> given;
  table.for_each([&](const TableRow& row) { given.push_back(row.number(column)); });
  const double ratio =
      positive_median(given) / positive_median(load_samples(store, {layer.name, name}).values);
  return ratio > 1.0 / 30 && ratio < 30;
}

}  // namespace

void match_elements(const Store& store, Table& table, const Layer& layer, Result& result) {
  const std::vector<std::string> present = layer.column_names();
  for (std::size_t i = 0; i < table.names.size(); ++i) {
    const std::string name = table.names[i];
    const std::string element = element_of(name);
    if (element.empty() || !table.columns[i].numeric || find_name(present, name) ||
        std::ranges::count(table.names, element, element_of) != 1 ||
        std::ranges::count(present, element, element_of) != 1)
      continue;
    const LayerColumn& column = layer.column(*std::ranges::find(present, element, element_of));
    const std::string unit = unit_held_in({name, true, table.columns[i].unit});
    const std::string held = unit_held_in(column);
    const bool is_stated = !unit.empty() && !held.empty();
    if (!column.numeric ||
        !(is_stated ? is_same_unit(unit, held) : are_of_like_size(store, table, i, layer, column.name)))
      continue;
    table.names[i] = column.name;
    result.warn({fmt::format(
        "Column '{}' is appended to '{}': the same element{}. To keep it apart, give --rename {}.", name,
        column.name, is_stated ? " and unit" : ", with values of like size, though one states no unit",
        shell_word(name + '=' + name + "_2"))});
  }
}

void describe_columns(const Table& table, bool is_flat, Result& result) {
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
    if (is_flat && height_name(name) == HeightName::z && column.numbers > 0) {
      result.say("Column '{0}' is not used as a coordinate; for 3D, give --z {0}.", name);
    }
  }
  result.json.set("columns", columns);
  result.say("Columns: {}.", listed(table.names, 30));
  if (!table.encoding.empty() && !lower(table.encoding).starts_with("utf")) {
    result.say("The text was read as {}. If letters look wrong, give --encoding, such as windows-1251.",
               table.encoding);
  }
  if (!censored.empty())
    result.say("Cells beyond a detection limit, kept as written: {}.", listed(censored, 20));
}

void rename_columns(Table& table, const std::vector<std::string>& renames, bool appending) {
  std::vector<std::string> names = table.names;
  for (const std::string& rename : renames) {
    const std::size_t equals = rename.find('=');
    if (equals == std::string::npos || equals + 1 == rename.size()) {
      throw UsageError("--rename takes OLD=NEW, not '{}'", rename);
    }
    const std::size_t column = table.column(rename.substr(0, equals));
    names[column] = rename.substr(equals + 1);
    if (appending) keep_named_unit(table, column, names[column]);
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

Points align_coordinates(Table& table, const Located& located, const Layer& layer) {
  for (std::size_t axis = 0; axis < located.columns.size(); ++axis) {
    const std::string& wanted = layer.frame.axes[axis];
    const auto holder = find_name(table.names, wanted);
    if (holder && *holder != located.columns[axis])
      table.names[*holder] = unused_name(table.names, wanted + "_input");
    table.names[located.columns[axis]] = wanted;
  }
  const Crs& input = layer.frame.input;
  if (located.crs.empty() ||
      (same_crs(located.crs, input) && located.crs.height_unit() == input.height_unit()))
    return {};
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
    const std::string held = found ? unit_held_in(layer.columns[*found]) : "";
    if (!unit.empty() && !held.empty() && !is_same_unit(unit, held)) {
      throw Error(
          "{}: column '{}' is in {}, but the layer's is in {}. Convert it, or keep it apart with --rename",
          table.file_name, table.names[i], unit, held);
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

std::vector<LayerWriter::Column> layer_columns(const Table& table) {
  std::vector<LayerWriter::Column> columns;
  for (std::size_t i = 0; i < table.names.size(); ++i) {
    const TableColumn& column = table.columns[i];
    columns.push_back({table.names[i], column.numeric, column.has_texts(), column.unit});
  }
  return columns;
}

void set_cells(LayerWriter& writer, std::span<const LayerWriter::Column> columns, const TableRow& cells) {
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const bool numeric = columns[i].numeric && writer.is_numeric(i);
    const double number = numeric ? cells.number(i) : kNoNumber;
    if (numeric && std::isnan(number)) {
      writer.set(i, number, cells.lab_text(i));
    } else {
      writer.set(i, number, cells.text(i));
    }
  }
}

}  // namespace krige
