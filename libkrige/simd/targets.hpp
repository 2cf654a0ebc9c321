#pragma once

#include <string>
#include <vector>

namespace krige::simd {

/// The instruction sets that this processor and this build share, best first: such as AVX3, AVX2 and SSE4.
std::vector<std::string> instruction_sets();

/// Uses this one from now on, in place of the best. For tests and benchmarks.
void use_instruction_set(const std::string& name);

}  // namespace krige::simd
