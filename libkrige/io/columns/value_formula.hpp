#pragma once

#include <functional>

#include "libkrige/io/store/samples.hpp"

/// What --value may be besides one column: a list, or NAME=FORMULA. A column of exactly that name comes
/// first.
namespace krige {

/// The items between commas that are outside square brackets. Refuses a blank and a repeat.
std::vector<std::string> split_names(const std::string& text, std::span<const std::string> known);

/// If the query's value is a formula, moves it to `formula`, and leaves its name.
void read_formula(SampleQuery& query, std::span<const std::string> columns);

/// The value's own column, or those of its formula.
std::vector<std::string> value_columns(const SampleQuery& query);

/// A formula's values and bounds, which need no further rules. `read` gives a column before its own.
RawColumn derived_column(const SampleQuery& query, const std::function<RawColumn(const std::string&)>& read);

}  // namespace krige
