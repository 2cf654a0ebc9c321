#include "libkrige/io/store/samples.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "libkrige/core/error.hpp"
#include "libkrige/drillhole/composite.hpp"
#include "libkrige/io/columns/identity.hpp"
#include "libkrige/io/columns/repeats.hpp"
#include "libkrige/io/columns/value_formula.hpp"
#include "libkrige/io/fingerprint.hpp"
#include "libkrige/io/store/core_columns.hpp"
#include "libkrige/io/store/gis_edits.hpp"
#include "libkrige/io/text.hpp"

namespace krige {
namespace {

// Also puts the name in the project's spelling.
std::string cell_sql(const Layer& layer, std::string& name) {
  const LayerColumn& column = layer.column(name);
  name = column.name;
  return ", " + column.cell_sql();
}

void add_cell(RawColumn& column, SqlValue cell) {
  if (cell.is_number()) {
    column.add(cell.number());
  } else {
    column.add(cell.bytes());
  }
}

class LabelColumn {
 public:
  void add(SqlValue cell) {
    const std::string label = cell.is_number() ? number_text(cell.number()) : cell.text();
    rows_.push_back(&codes_.try_emplace(label).first->second);
  }

  // Only the labels of kept rows are named.
  Labels finish(const std::vector<bool>& keep) {
    for (std::size_t row = 0; row < keep.size(); ++row) rows_[row]->used |= keep[row];
    Labels labels;
    for (auto& [label, entry] : codes_) {
      entry.code = static_cast<std::uint32_t>(labels.names.size());
      if (entry.used) labels.names.push_back(label);
    }
    for (std::size_t row = 0; row < keep.size(); ++row) {
      if (keep[row]) labels.codes.push_back(rows_[row]->code);
    }
    return labels;
  }

  void mix_into(std::vector<std::uint64_t>& hashes) {
    for (auto& [label, entry] : codes_) entry.hash = hash_bytes(label.data(), label.size());
    for (std::size_t row = 0; row < hashes.size(); ++row) {
      hashes[row] = hash_bytes(&rows_[row]->hash, sizeof(std::uint64_t), hashes[row]);
    }
  }

 private:
  struct Entry {
    std::uint64_t hash = 0;
    std::uint32_t code = 0;
    bool used = false;
  };
  std::map<std::string, Entry> codes_;
  std::vector<Entry*> rows_;
};

template <typename T>
void keep_rows(std::vector<T>& cells, const std::vector<bool>& keep, std::size_t width = 1) {
  if (cells.empty()) return;
  std::size_t kept = 0;
  for (std::size_t row = 0; row < keep.size(); ++row) {
    for (std::size_t i = 0; i < width && keep[row]; ++i) cells[kept++] = cells[row * width + i];
  }
  cells.resize(kept);
}

// The value, if there is one, is the first of `numbers`.
struct RawRows {
  std::vector<RawColumn> numbers;
  std::vector<LabelColumn> labels;
};

// The value's columns of bounds, as they are read.
class BoundColumns {
 public:
  BoundColumns(const Store& store, const Layer& layer, SampleQuery& query) {
    if (query.value.empty()) return;
    are_own_ = query.lower.empty() && query.upper.empty();
    for (std::string* name : {&query.lower, &query.upper}) {
      if (!name->empty()) *name = layer.column(*name).name;
    }
    std::array names =
        are_own_ ? composite_bound_columns(store, layer, query.value) : std::array{query.lower, query.upper};
    for (std::size_t side = 0; side < 2; ++side) {
      if (names[side].empty()) continue;
      select += cell_sql(layer, names[side]);
      sides_[side].emplace(names[side], query.rules);
    }
  }

  void add(Statement& rows, int& next) {
    for (std::optional<RawColumn>& side : sides_) {
      if (side) add_cell(*side, rows[next++]);
    }
  }

  void give_to(RawColumn& value, const std::vector<std::int64_t>& ids) {
    std::array<std::vector<double>, 2> bounds;
    for (std::size_t side = 0; side < 2; ++side) {
      if (!sides_[side]) continue;
      sides_[side]->read_as_bounds();
      bounds[side] = std::move(sides_[side]->values);
      std::ranges::copy(sides_[side]->warnings, std::back_inserter(value.warnings));
    }
    value.set_bounds(std::move(bounds[0]), std::move(bounds[1]), ids, are_own_);
  }

  std::string select;

 private:
  std::array<std::optional<RawColumn>, 2> sides_;
  bool are_own_ = false;
};

RawRows read_rows(const Store& store, LoadedSamples& samples) {
  SampleQuery& query = samples.query;
  const Layer& layer = samples.layer;
  const std::size_t dims = layer.frame.dims();
  RawRows raw{{}, std::vector<LabelColumn>(query.labels.size())};
  std::string select = "SELECT _rowid_, " + sql_name(geometry_column(store.database(), layer.name));
  for (std::size_t axis = 3; axis < dims; ++axis) select += cell_sql(layer, samples.layer.frame.axes[axis]);
  if (!query.value.empty()) {
    select += cell_sql(layer, query.value);
    raw.numbers.emplace_back(query.value, query.rules, layer.column(query.value).unit);
  }
  for (std::string& name : query.numbers) {
    select += cell_sql(layer, name);
    raw.numbers.emplace_back(name, query.rules);
  }
  for (std::string& name : query.labels) select += cell_sql(layer, name);
  BoundColumns bounds(store, layer, query);
  const std::string length = core_length_sql(layer, query.value);
  select += bounds.select + (length.empty() ? "" : ", " + length);
  Statement rows = store.database().query_where(select + " FROM " + sql_name(layer.name) + " NOT INDEXED",
                                                query.where, layer.column_names());
  samples.points.dims = dims;
  std::vector<double>& coordinates = samples.points.coordinates;
  while (rows.step()) {
    samples.ids.push_back(rows[0].integer());
    const auto point = geopackage::read_point(rows[1].bytes());
    int next = 2;
    for (std::size_t axis = 0; axis < dims; ++axis) {
      double coordinate = point && axis < 3 ? (*point)[axis] : kNoNumber;
      if (axis >= 3) {
        const SqlValue cell = rows[next++];
        coordinate = cell.is_number() ? cell.number() : parse_lab_value(cell.bytes()).number();
      }
      coordinates.push_back(coordinate + 0.0);  // -0 becomes 0, so that equal places have equal bytes.
    }
    for (RawColumn& column : raw.numbers) add_cell(column, rows[next++]);
    for (LabelColumn& column : raw.labels) column.add(rows[next++]);
    bounds.add(rows, next);
    if (!length.empty()) samples.lengths.push_back(rows[next].number());
  }
  if (!bounds.select.empty()) bounds.give_to(raw.numbers.front(), samples.ids);
  return raw;
}

void refuse_text(const RawColumn& column, const LoadedSamples& samples) {
  const std::size_t others =
      column.values.size() - column.counts.unreadable - column.counts.missing - column.counts.nodata;
  if (samples.layer.column(samples.query.value).numeric || column.counts.unreadable <= 10 * others) return;
  std::vector<std::string> numeric;
  for (const LayerColumn& other : samples.layer.columns) {
    if (other.numeric && !find_name(samples.layer.frame.axes, other.name)) numeric.push_back(other.name);
  }
  throw Error("column '{}' holds text, such as {}, and not numbers. Columns of numbers are: {}",
              samples.query.value, listed(column.unreadable, 3), listed(numeric, 30));
}

// Each of the formula's columns is read as a value is, with its own bounds. Lengths are those of the first.
RawRows read_derived_rows(const Store& store, LoadedSamples& samples) {
  const std::string name = std::exchange(samples.query.value, {});
  RawRows raw = read_rows(store, samples);
  samples.query.value = name;
  const auto read = [&](const std::string& column) {
    LoadedSamples operand;
    operand.layer = samples.layer;
    operand.query = {samples.layer.name, column, samples.query.where, samples.query.rules};
    RawColumn cells = std::move(read_rows(store, operand).numbers.front());
    refuse_text(cells, operand);
    if (samples.lengths.empty()) samples.lengths = std::move(operand.lengths);
    return cells;
  };
  raw.numbers.insert(raw.numbers.begin(), derived_column(samples.query, read));
  return raw;
}

void take_columns(std::vector<RawColumn>& columns, LoadedSamples& samples) {
  for (RawColumn& column : columns) {
    if (&column == columns.data() && !samples.query.value.empty()) {
      if (samples.query.formula.empty()) {
        refuse_text(column, samples);
        column.apply_rules();
      }
      samples.values = std::move(column.values);
      samples.lower = std::move(column.lower);
      samples.upper = std::move(column.upper);
      samples.is_censored = std::move(column.is_censored);
      samples.query.rules.angles = column.angles;
      samples.counts = column.counts;
      samples.notes = column.notes;
      samples.warnings = column.warnings;
    } else {
      column.apply_nodata();
      samples.numbers.push_back(std::move(column.values));
    }
  }
}

std::vector<bool> complete_rows(LoadedSamples& samples) {
  std::vector<bool> keep(samples.rows, true);
  for (std::size_t row = 0; row < samples.values.size(); ++row) keep[row] = !std::isnan(samples.values[row]);
  const auto require = [&](const std::vector<double>& cells, std::size_t width, const std::string& what) {
    std::size_t lacking = 0;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (std::isfinite(cells[i]) || !keep[i / width]) continue;
      keep[i / width] = false;
      ++lacking;
    }
    samples.incomplete += lacking;
    if (lacking > 0)
      samples.warnings.push_back(fmt::format("{} left out for lack of {}.", counted(lacking, "row"), what));
  };
  require(samples.points.coordinates, samples.points.dims, "a place");
  for (std::size_t i = 0; i < samples.numbers.size(); ++i) {
    require(samples.numbers[i], 1, "a number in '" + samples.query.numbers[i] + "'");
  }
  return keep;
}

std::vector<std::uint64_t> content_hashes(const LoadedSamples& samples, std::vector<LabelColumn>& labels) {
  std::vector<std::uint64_t> hashes(samples.rows);
  std::vector<double> cells;
  for (std::size_t row = 0; row < samples.rows; ++row) {
    cells.assign(samples.points[row].begin(), samples.points[row].end());
    if (!samples.values.empty()) cells.push_back(samples.values[row]);
    if (!samples.lower.empty() && !std::isnan(samples.lower[row]))
      cells.insert(cells.end(), {samples.lower[row], samples.upper[row]});
    for (const std::vector<double>& column : samples.numbers) cells.push_back(column[row]);
    hashes[row] = hash_bytes(cells.data(), cells.size() * sizeof(double));
  }
  for (LabelColumn& column : labels) column.mix_into(hashes);
  return hashes;
}

// Gives the sum of their rows' hashes.
std::uint64_t load_readings(const Store& store, LoadedSamples& samples) {
  LoadedSamples all;
  all.layer = samples.layer;
  all.query = samples.query;
  all.query.value.clear();
  all.query.labels.clear();
  all.query.numbers = samples.query.readings;
  RawRows raw = read_rows(store, all);
  all.rows = all.ids.size();
  std::vector<bool> keep = complete_rows(all);
  take_columns(raw.numbers, all);
  const std::vector<std::uint64_t> hashes = content_hashes(all, raw.labels);
  std::uint64_t sum = 0;
  for (std::size_t row = 0; row < all.rows; ++row) {
    const auto is_filled = [&](const std::vector<double>& column) { return !std::isnan(column[row]); };
    keep[row] = keep[row] && std::ranges::any_of(all.numbers, is_filled);
    sum += keep[row] ? hashes[row] : 0;
  }
  keep_rows(all.points.coordinates, keep, all.points.dims);
  keep_rows(all.ids, keep);
  for (std::vector<double>& column : all.numbers) keep_rows(column, keep);
  samples.readings = {std::move(all.points), std::move(all.ids), std::move(all.numbers)};
  return sum;
}

}  // namespace

LoadedSamples load_samples(const Store& store, const SampleQuery& query) {
  LoadedSamples samples;
  samples.query = query;
  samples.layer = find_layer(store, query.layer);
  samples.query.layer = samples.layer.name;
  read_formula(samples.query, samples.layer.column_names());
  RawRows raw = samples.query.formula.empty() ? read_rows(store, samples) : read_derived_rows(store, samples);
  samples.rows = samples.ids.size();
  if (!query.where.empty() && samples.rows == 0) {
    throw Error("--where {} picks no row of layer '{}'. Text is compared with its letter case", query.where,
                samples.layer.name);
  }
  take_columns(raw.numbers, samples);
  if (!query.where.empty()) {
    samples.notes.insert(samples.notes.begin(),
                         fmt::format("--where picked {}.", counted(samples.rows, "row")));
  }
  std::vector<bool> keep = complete_rows(samples);
  const std::vector<std::uint64_t> hashes = content_hashes(samples, raw.labels);
  std::optional<SampleIdentity> identity;
  std::function repeats_among = [&](std::span<const std::int64_t> ids) {
    if (!identity) identity.emplace(store, samples.layer, samples.query.value);
    return identity->repeats_among(ids);
  };
  if (query.rules.are_first) repeats_among = nullptr;
  if (!query.value.empty()) resolve_repeats(samples, hashes, keep, repeats_among);

  std::uint64_t sum = query.readings.empty() ? 0 : load_readings(store, samples);
  for (std::size_t row = 0; row < samples.rows; ++row) sum += keep[row] ? hashes[row] : 0;
  samples.fingerprint = fmt::format("{:016x}", sum);
  for (LabelColumn& column : raw.labels) samples.labels.push_back(column.finish(keep));
  if (std::find(keep.begin(), keep.end(), false) != keep.end()) {
    keep_rows(samples.points.coordinates, keep, samples.points.dims);
    for (auto* column : {&samples.values, &samples.lower, &samples.upper, &samples.lengths})
      keep_rows(*column, keep);
    keep_rows(samples.ids, keep);
    keep_rows(samples.is_censored, keep);
    for (std::vector<double>& column : samples.numbers) keep_rows(column, keep);
  }
  if (std::ranges::all_of(samples.lower, [](double bound) { return std::isnan(bound); }))
    samples.lower = samples.upper = {};
  if (!samples.lengths.empty()) {
    samples.lengths =
        relative_lengths(std::move(samples.lengths),
                         usual_core_length(store, samples.layer, value_columns(samples.query).front()));
  }
  warn_of_ties(samples);
  return samples;
}

}  // namespace krige
