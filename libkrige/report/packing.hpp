#pragma once

#include <span>

#include "libkrige/io/json.hpp"

namespace krige {

enum class Detail {
  picture,  ///< To 1 part in 4,000 of each value, or of the spread if that is finer. About a byte a value.
  full      ///< To seven digits of the same.
};

/// A long list of numbers, made small for page/unpack.js to read. NaN stays NaN.
Json packed(std::span<const double> numbers, Detail detail);

}  // namespace krige
