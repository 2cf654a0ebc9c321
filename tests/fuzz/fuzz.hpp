#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>

/// Each target defines this. A krige::Error is a fair answer to any input; anything else is a fault.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

inline void require(bool holds) {
  if (!holds) std::abort();
}
