#pragma once

#include <string>
#include <string_view>

#include "libkrige/kernel/kernel.hpp"

namespace krige {

constexpr std::size_t kMostKernelNesting = 32;
constexpr std::size_t kMostKernelFactors = 64;

/// Reads an expression such as `matern(nu=1.5, range=?500) + nugget()`. A `UsageError` points at the
/// character.
Kernel parse_kernel(std::string_view expression);

/// With every digit, so that parsing it gives the same kernel.
std::string to_string(const Kernel& kernel);

}  // namespace krige
