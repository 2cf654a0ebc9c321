// A kernel expression. Whatever parses must print as text that parses to the same kernel.
#include <optional>

#include "libkrige/core/error.hpp"
#include "libkrige/kernel/expression.hpp"
#include "libkrige/kernel/unknowns.hpp"
#include "tests/fuzz/fuzz.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace krige;
  std::optional<Kernel> kernel;
  try {
    kernel = parse_kernel({reinterpret_cast<const char*>(data), size});
  } catch (const UsageError&) {
    return 0;
  }
  require(parse_kernel(to_string(*kernel)) == *kernel);
  try {
    const Kernel whole = complete(*kernel, 1 + size % 4);
    require(unknowns(freeze(whole)).empty());
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
