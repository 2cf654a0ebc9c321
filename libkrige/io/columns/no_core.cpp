#include "libkrige/io/columns/no_core.hpp"

#include "libkrige/io/columns/column_names.hpp"
#include "libkrige/io/text.hpp"

namespace krige {
namespace {

// Short codes that also name rocks, such as CL (clay), LC and ST, are left for the user to give.
bool is_usual_no_core(const std::string& label) {
  std::string code;
  const std::vector<std::string> words = words_of(label);
  for (const std::string& word : words) code += word;
  // Core loss of some degree, perhaps without its vowels: "major core loss", SGNCRLSS.
  std::string consonants = code;
  std::erase_if(consonants,
                [](char letter) { return std::string_view("aeiou").find(letter) != std::string_view::npos; });
  if (words.size() <= 3 && consonants.ends_with("crlss")) return true;
  return is_among(
      code,
      "nc nr ns ncr nsr norec norecov norecovery nocore nocorerecovery nocorerecovered notrecovered "
      "nosample nosamplereturn nosamplerecovery noreturn noreturns coreloss corelost closs crls loss lost "
      "lostcore "
      "lossofcore missingcore coremissing azcl zcl void voids cav cavity cavities cave cavern "
      "stope stopes stoped oldstope openstope stopevoid workings oldworkings mineworkings minedout "
      "sinrecuperacion sintestigo kernverlust");
}

}  // namespace

std::vector<std::uint32_t> no_core_among(std::span<const std::string> labels,
                                         std::span<const std::string> given) {
  const bool takes_usual = !find_name(given, "none");
  std::vector<std::uint32_t> found;
  for (std::uint32_t k = 0; k < labels.size(); ++k) {
    if (labels[k].empty() || lower(labels[k]) == "none") continue;
    if (find_name(given, labels[k]) || (takes_usual && is_usual_no_core(labels[k]))) found.push_back(k);
  }
  return found;
}

}  // namespace krige
