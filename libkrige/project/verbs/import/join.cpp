#include "libkrige/project/verbs/import/join.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "libkrige/core/error.hpp"
#include "libkrige/io/fingerprint.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/project/describe.hpp"
#include "libkrige/project/verbs/import/table_import.hpp"

namespace krige {
namespace {

constexpr std::size_t kKeysShown = 5;

std::string cell_label(SqlValue cell) {
  return cell.is_number() ? number_text(cell.number()) : std::string(trimmed(cell.bytes()));
}

/// The samples of one key, and what the table has for them.
struct KeyedSamples {
  std::string key;
  std::vector<std::int64_t> ids = {};
  std::vector<std::string> cells = {};
  std::size_t listings = 0;
  bool is_disputed = false;
};

class Join {
 public:
  Join(const Store& store, const Layer& layer, const LayerColumn& key) : is_numeric_(key.numeric) {
    Statement rows = store.database().query(
        fmt::format("SELECT _rowid_, {} FROM {}", key.cell_sql(), sql_name(layer.name)));
    while (rows.step()) {
      const std::string label = cell_label(rows[1]);

      samples.try_emplace(lower(label), KeyedSamples{label}).first->second.ids.push_back(rows[0].integer());
    }
  }

  void read(const Table& table, std::size_t key) {
    table.for_each([&](const TableRow& row) {
      std::string label(trimmed(row.text(key)));
      if (is_numeric_ && !std::isnan(plain_number(label))) label = number_text(plain_number(label));
      const auto found = label.empty() ? samples.end() : samples.find(lower(label));
      if (found == samples.end()) return strays.push_back(label.empty() ? "(blank)" : label);
      std::vector<std::string> cells;
      for (std::size_t i = 0; i < table.names.size(); ++i) {
        const bool is_numeric = table.columns[i].numeric;
        cells.push_back(i == key                    ? ""
                        : !is_numeric               ? std::string(trimmed(row.text(i)))
                        : std::isnan(row.number(i)) ? row.lab_text(i)
                                                    : number_text(row.number(i)));
      }
      KeyedSamples& match = found->second;
      match.is_disputed = match.is_disputed || (match.listings++ > 0 && match.cells != cells);
      match.cells = std::move(cells);
    });
  }

  /// A key for each of `times` that it counts.
  template <typename Times>
  [[nodiscard]] std::vector<std::string> keys(Times times) const {
    std::vector<std::string> found;
    for (const auto& [folded, each] : samples)
      found.insert(found.end(), static_cast<std::size_t>(times(each)),
                   each.key.empty() ? "(blank)" : each.key);
    return found;
  }

  std::map<std::string, KeyedSamples> samples;
  std::vector<std::string> strays;  ///< The keys of the table's rows that match no sample.

 private:
  bool is_numeric_;
};

/// Gives the keys of the samples whose cell already holds something else.
std::vector<std::string> fill_column(const Database& database, const Layer& layer, const LayerColumn& column,
                                     const Join& join, std::size_t position) {
  const std::string table = sql_name(layer.name);
  const auto setter = [&](const std::string& name) {
    return database.query(fmt::format("UPDATE {} SET {} = ? WHERE _rowid_ = ?", table, sql_name(name)));
  };
  Statement held =
      database.query(fmt::format("SELECT {} FROM {} WHERE _rowid_ = ?", column.cell_sql(), table));
  Statement set_number = setter(column.name);
  Statement set_text = setter(column.text_column.empty() ? column.name : column.text_column);
  std::vector<std::string> clashes;
  for (const auto& [folded, each] : join.samples) {
    if (each.listings == 0 || each.cells[position].empty()) continue;
    const std::string& cell = each.cells[position];
    const double number = column.numeric ? plain_number(cell) : kNoNumber;
    Statement& set = std::isnan(number) ? set_text : set_number;
    for (const std::int64_t id : each.ids) {
      std::string earlier;
      held.bind(1, id);
      while (held.step()) earlier = cell_label(held[0]);
      if (!earlier.empty() && earlier != cell) clashes.push_back(each.key);
      if (!earlier.empty()) continue;
      std::isnan(number) ? set.bind(1, std::string_view(cell)) : set.bind(1, number);
      set.bind(2, id);
      set.step();
    }
  }
  return clashes;
}

// With an id and one result, a header is hard to tell from the data, but it is the line that has the key.
Table table_with_key(const std::filesystem::path& file, const ImportOptions& options,
                     const std::string& key) {
  constexpr int kLinesTried = 20;
  TableOptions reading = options.points.table;
  Table table(file, reading);
  const auto is_renamed = [&](const std::string& rename) {
    return lower(rename).ends_with('=' + lower(key));
  };
  if (find_name(table.names, key) || reading.header_line >= 0 ||
      std::ranges::any_of(options.renames, is_renamed))
    return table;
  for (reading.header_line = 1; reading.header_line <= kLinesTried; ++reading.header_line) {
    try {
      Table other(file, reading);
      if (find_name(other.names, key)) return other;
    } catch (const Error&) {
      continue;  // That line is blank, or is no header.
    }
  }
  return table;
}

void describe_matches(const Join& join, const Table& table, const std::string& key, Result& result) {
  const auto disputed = join.keys([](const KeyedSamples& each) { return each.is_disputed; });
  if (!disputed.empty()) {
    throw Error("{}: {} of '{}' repeated, with other results: {}. Keep one row for each sample",
                table.file_name, counted(disputed.size(), "key"), key, listed(disputed, kKeysShown));
  }
  if (join.strays.size() == table.rows) {
    throw Error("{}: none of its {} matches a sample by '{}'. It has {}, and the samples have {}",
                table.file_name, counted(table.rows, "row"), key, listed(join.strays, 3),
                listed(join.keys([](const KeyedSamples& /*each*/) { return 1; }), 3));
  }
  Json counts = Json::object({{"key", key}});
  const auto tell = [&](const char* name, const std::vector<std::string>& keys, const char* noun,
                        std::string_view what) {
    counts.set(name, keys.size());
    if (!keys.empty())
      result.warn({fmt::format("{} {}: {}.", counted(keys.size(), noun), what, listed(keys, kKeysShown))});
  };
  tell("unmatched_rows", join.strays, "row", "of the file left out, for matching no sample");
  tell("unmatched_samples",
       join.keys([](const KeyedSamples& each) { return each.listings == 0 ? each.ids.size() : 0; }), "sample",
       "with no row in the file, and so with no new results");
  tell("repeated_in_file", join.keys([](const KeyedSamples& each) { return each.listings > 1; }), "key",
       "repeated in the file with the same results, which count once");
  tell("repeated_in_layer",
       join.keys([](const KeyedSamples& each) { return each.listings > 0 && each.ids.size() > 1; }), "key",
       "repeated in the layer, where each such sample gets the same results");
  result.json.set("joined", counts);
}

}  // namespace

Result join_table(Job& job, const ImportOptions& options, Layer layer) {
  Store& store = job.store();
  Result result;
  const std::size_t equals =
      find_name(layer.column_names(), options.join) ? std::string::npos : options.join.find('=');
  const LayerColumn key = layer.column(options.join.substr(0, equals));
  Table table = table_with_key(job.input(options.file), options, options.join.substr(equals + 1));
  rename_columns(table, options.renames, true);
  const std::size_t own_key = table.column(options.join.substr(equals + 1));
  free_reserved_names(table, layer, result);
  Result compared;
  compare_columns(table, layer, compared);
  Join join(store, layer, key);
  join.read(table, own_key);
  describe_matches(join, table, key.name, result);

  std::vector<LayerWriter::Column> columns;
  std::vector<std::string> names;
  for (const LayerWriter::Column& column : layer_columns(table)) {
    if (column.name == table.names[own_key] || find_name(layer.frame.axes, column.name)) continue;
    columns.push_back(column);
    names.push_back(column.name);
  }
  if (names.empty()) throw Error("{} has no column to add, besides its key and coordinates", table.file_name);
  LayerWriter(store, layer, columns, "").finish();
  layer = find_layer(store, layer.name);
  for (const std::string& name : names) {
    const auto clashes = fill_column(store.database(), layer, layer.column(name), join, table.column(name));
    if (clashes.empty()) continue;
    throw Error("{}: column '{}' would replace other values of {}: {}. Keep both, with --rename {}",
                table.file_name, name, counted(clashes.size(), "sample"), listed(clashes, kKeysShown),
                shell_word(name + '=' + name + "_2"));
  }
  const std::size_t rows = table.rows - join.strays.size();
  const std::string fingerprint = fingerprint_of(fmt::format("{} {}", table.fingerprint, options.join));
  put_import(store, {layer.name, store.stored_path(options.file), fingerprint, rows, job.context().command});
  result.json.set("layer", layer.name)
      .set("rows", rows)
      .set("skipped", join.strays.size())
      .set("appended", false);
  describe_frame(layer.frame, result.json);
  result.say("Joined {} of {} to layer '{}' by '{}'.", counted(rows, "row"), table.file_name, layer.name,
             key.name);
  result.say_each(table.notes);
  describe_columns(table, false, result);
  job.keep_finding("import", layer.name, result, fingerprint);
  return result;
}

}  // namespace krige
