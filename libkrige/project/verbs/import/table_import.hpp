#pragma once

#include <span>
#include <string>
#include <vector>

#include "libkrige/io/store/layers.hpp"
#include "libkrige/project/result.hpp"

/// The steps from a user's table to a layer that samples and drillholes share.
namespace krige {

/// Each is OLD=NEW. When `appending`, a unit that the old name states stays with the column.
void rename_columns(Table& table, const std::vector<std::string>& renames, bool appending);

/// Renames the columns whose names the layer needs.
void free_reserved_names(Table& table, const Layer& layer, Result& result);

/// The layer's coordinate columns stay in one CRS and under one name, whatever an appended table calls them.
/// Returns the values for those columns if they are not the table's own.
Points align_coordinates(Table& table, const Located& located, const Layer& layer);

/// Gives a new column the name of the layer's for the same element and unit: CU becomes Cu_mgkg. If either
/// has no unit, their medians must be alike.
void match_elements(const Store& store, Table& table, const Layer& layer, Result& result);

/// Sets `columns`, and says what they hold. `is_flat` if the table could have given a z, but did not.
void describe_columns(const Table& table, bool is_flat, Result& result);

/// Warns of the columns that only one of the two has, and refuses those whose units differ.
void compare_columns(const Table& table, const Layer& layer, Result& result);

std::vector<LayerWriter::Column> layer_columns(const Table& table);
void set_cells(LayerWriter& writer, std::span<const LayerWriter::Column> columns, const TableRow& cells);

}  // namespace krige
