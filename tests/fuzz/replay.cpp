#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

#include "tests/fuzz/fuzz.hpp"

int main(int count, char** words) {
  require(count == 2 && !std::filesystem::is_empty(words[1]));
  for (const auto& file : std::filesystem::directory_iterator(words[1])) {
    std::ostringstream bytes;
    bytes << std::ifstream(file.path(), std::ios::binary).rdbuf();
    const std::string seed = bytes.str();
    std::mt19937 random(1);
    for (int round = 0; round < 300; ++round) {
      std::string input = seed;
      for (int change = 0; change < round % 6 && !input.empty(); ++change) {
        const std::size_t at = random() % input.size();
        const std::size_t removed = random() % 4;
        const std::size_t from = random() % seed.size();
        input.replace(at, removed, seed, from, random() % 4);
      }
      LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(input.data()), input.size());
    }
  }
}
