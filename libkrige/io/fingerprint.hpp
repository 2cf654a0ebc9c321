#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace krige {

/// XXH3, whose values are fixed across versions and so may be stored.
std::uint64_t hash_bytes(const void* bytes, std::size_t size, std::uint64_t seed = 0);

std::string fingerprint_of(std::string_view text);

/// Empty if the file cannot be read.
std::string fingerprint_of_file(const std::filesystem::path& file);

}  // namespace krige
