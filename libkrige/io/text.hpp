#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace krige {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// In lower case, for ASCII letters: the rule by which SQLite compares names.
std::string lower(std::string_view text);

/// Without spaces, tabs, line ends and no-break spaces at either end.
std::string_view trimmed(std::string_view text);

/// The runs of letters and digits, in lower case: "Cu (ppm)" gives cu and ppm.
std::vector<std::string> words_of(std::string_view name);

/// Whether `word` is in a list with single spaces between its words.
bool is_among(std::string_view word, std::string_view list);

/// "a, b, c", ending in "and 5 more" after `most` items.
std::string listed(std::span<const std::string> items, std::size_t most = 200);

/// "1 row", "1,392 rows".
std::string counted(std::size_t count, std::string_view noun);

/// The position of a name, in any letter case.
std::optional<std::size_t> find_name(std::span<const std::string> names, std::string_view name);

/// The same, but a missing column is an error that lists the columns of `owner`.
std::size_t require_column(std::span<const std::string> names, std::string_view name, std::string_view owner);

/// `name`, or else the first of name_2, name_3, ... that is not taken.
std::string unused_name(std::span<const std::string> taken, const std::string& name);

/// Quoted, where a shell would otherwise split or expand it.
std::string shell_word(const std::string& word);

/// For HTML or XML, as text or within double quotes. Control characters, which XML cannot hold, are dropped.
std::string markup_text(const std::string& text);

/// Compressed by zlib, and written in Base64.
std::string deflated_base64(std::span<const std::uint8_t> bytes);

/// Appends the shortest text that reads back as the same number, with an exponent only at extreme sizes.
void append_number(std::string& text, double number);
std::string number_text(double number);

}  // namespace krige
