#include "libkrige/report/page.hpp"

#include <fstream>

#include "libkrige/core/error.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/report/blank_page.hpp"

namespace krige {

void write_page(const std::filesystem::path& file, const Json& report, const std::vector<std::string>& gist) {
  constexpr std::string_view kSlot = "<!--report-->";
  const std::string_view blank = kBlankPage;
  const std::size_t slot = blank.find(kSlot);
  std::ofstream page(file, std::ios::binary);
  page << blank.substr(0, slot) << "<noscript>\n";
  for (const std::string& sentence : gist) page << "<p>" << markup_text(sentence) << "</p>\n";
  page << "<p>Open this file in a browser to see its maps and charts.</p>\n</noscript>\n"
       << R"(<script type="application/json" id="report">)";
  // With no < left in it, no name can end the script.
  const std::string json = report.dump();
  std::string_view rest = json;
  for (std::size_t at = rest.find('<'); at != std::string_view::npos; at = rest.find('<')) {
    page << rest.substr(0, at) << "\\u003c";
    rest.remove_prefix(at + 1);
  }
  page << rest << "</script>" << blank.substr(slot + kSlot.size());
  page.close();
  if (!page) throw Error("cannot write {}; check that the disk has free space", file.filename().string());
}

}  // namespace krige
