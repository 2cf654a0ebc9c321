#include "libkrige/project/area_file.hpp"

namespace krige {

std::pair<std::string, std::string> file_and_layer(const std::string& given) {
  std::error_code absent;
  // Either name may hold a colon.
  for (std::size_t end = given.size(); end != std::string::npos && end > 0; end = given.rfind(':', end - 1)) {
    if (std::filesystem::exists(given.substr(0, end), absent))
      return {given.substr(0, end), given.substr(std::min(end + 1, given.size()))};
  }
  return {given, ""};
}

Area read_area(Job& job, const std::string& given, const Frame& frame, Result& result, AreaOptions options) {
  std::tie(options.name, options.layer) = file_and_layer(given);
  Area area = Area::read(job.input(options.name), frame, options);
  result.say_each(area.notes);
  result.warn(area.warnings);
  return area;
}

}  // namespace krige
