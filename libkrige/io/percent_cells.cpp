#include "libkrige/io/percent_cells.hpp"

#include <cpl_minixml.h>
#include <fmt/core.h>

#include <vector>

#include "libkrige/io/gdal.hpp"

namespace krige {
namespace {

// Null if the workbook has no such part.
CPLXMLTreeCloser workbook_part(const std::filesystem::path& workbook, const std::string& name) {
  const std::string path = fmt::format("/vsizip/{{{}}}{}", std::filesystem::absolute(workbook).string(),
                                       (std::filesystem::path("/xl") / name).lexically_normal().string());
  CPLXMLTreeCloser tree(CPLParseXMLFile(path.c_str()));
  CPLStripXMLNamespace(tree.get(), nullptr, TRUE);
  return tree;
}

std::vector<const CPLXMLNode*> elements_in(const CPLXMLNode* parent) {
  std::vector<const CPLXMLNode*> elements;
  for (const CPLXMLNode* node = parent != nullptr ? parent->psChild : nullptr; node != nullptr;
       node = node->psNext) {
    if (node->eType == CXT_Element) elements.push_back(node);
  }
  return elements;
}

std::string xml_value(const CPLXMLNode* node, const char* name) { return CPLGetXMLValue(node, name, ""); }

// A percent sign in quotation marks, or after a backslash, is only printed (ECMA-376, part 1, 18.8.31).
bool scales_by_100(const std::string& format) {
  bool is_quoted = false;
  for (std::size_t i = 0; i < format.size(); ++i) {
    is_quoted = is_quoted != (format[i] == '"');
    if (!is_quoted && format[i] == '%') return true;
    if (!is_quoted && (format[i] == '\\' || format[i] == '_')) ++i;
  }
  return false;
}

std::set<std::string> percent_styles(const std::filesystem::path& workbook) {
  const CPLXMLTreeCloser tree = workbook_part(workbook, "styles.xml");
  std::set<std::string> formats{"9", "10"};  // Built in: 0% and 0.00%.
  for (const CPLXMLNode* format : elements_in(CPLGetXMLNode(tree.get(), "=styleSheet.numFmts"))) {
    if (scales_by_100(xml_value(format, "formatCode"))) formats.insert(xml_value(format, "numFmtId"));
  }
  std::set<std::string> styles;
  for (std::size_t i = 0;
       const CPLXMLNode* style : elements_in(CPLGetXMLNode(tree.get(), "=styleSheet.cellXfs"))) {
    if (formats.contains(xml_value(style, "numFmtId"))) styles.insert(std::to_string(i));
    ++i;
  }
  return styles;
}

std::string part_of_sheet(const std::filesystem::path& workbook, const std::string& sheet) {
  const CPLXMLTreeCloser book = workbook_part(workbook, "workbook.xml");
  const CPLXMLTreeCloser links = workbook_part(workbook, "_rels/workbook.xml.rels");
  for (const CPLXMLNode* each : elements_in(CPLGetXMLNode(book.get(), "=workbook.sheets"))) {
    if (xml_value(each, "name") != sheet) continue;
    for (const CPLXMLNode* link : elements_in(CPLGetXMLNode(links.get(), "=Relationships"))) {
      if (xml_value(link, "Id") == xml_value(each, "id")) return xml_value(link, "Target");
    }
  }
  return {};
}

}  // namespace

PercentCells percent_cells(const std::filesystem::path& workbook, const std::string& sheet) {
  const gdal::Scope scope;
  const std::set<std::string> styles = percent_styles(workbook);
  if (styles.empty()) return {};
  const CPLXMLTreeCloser tree = workbook_part(workbook, part_of_sheet(workbook, sheet));
  scope.check("its percentages cannot be read. Save the sheet as CSV", tree != nullptr);
  PercentCells cells;
  for (const CPLXMLNode* row : elements_in(CPLGetXMLNode(tree.get(), "=worksheet.sheetData"))) {
    std::size_t column = 0;
    for (const CPLXMLNode* cell : elements_in(row)) {
      std::size_t named = 0;
      for (const char letter : xml_value(cell, "r")) {
        if (letter >= 'A' && letter <= 'Z') named = 26 * named + static_cast<std::size_t>(letter - 'A' + 1);
      }
      column = named > 0 ? named : column + 1;
      const bool is_number = std::string_view(CPLGetXMLValue(cell, "t", "n")) == "n";
      if (is_number && styles.contains(xml_value(cell, "s"))) cells.emplace(column - 1, xml_value(cell, "v"));
    }
  }
  return cells;
}

}  // namespace krige
