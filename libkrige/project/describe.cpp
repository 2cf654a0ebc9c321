#include "libkrige/project/describe.hpp"

#include <fmt/format.h>

#include <cmath>

#include "libkrige/io/text.hpp"

namespace krige {

void describe_frame(const Frame& frame, Json& json) {
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  json.set("coordinates", frame.axes)
      .set("input_crs", or_null(frame.input.label))
      .set("crs", or_null(frame.working.label))
      .set("unit", or_null(frame.working.unit));
}

void describe_samples(const LoadedSamples& samples, Result& result) {
  const RuleCounts& counts = samples.counts;
  result.json.set("layer", samples.layer.name).set("value", samples.query.value);
  result.json.set("rules", Json::object({{"rows", samples.rows},
                                         {"missing", counts.missing},
                                         {"nodata", counts.nodata},
                                         {"unreadable", counts.unreadable},
                                         {"below_detection", counts.below_detection},
                                         {"negative_limits", counts.negative_limits},
                                         {"below_omitted", counts.below_omitted},
                                         {"above_limit", counts.above_limit},
                                         {"bounded", counts.bounded},
                                         {"negatives_kept", counts.negatives_kept},
                                         {"incomplete", samples.incomplete},
                                         {"duplicates", samples.duplicates},
                                         {"replicates", samples.replicates},
                                         {"notes", samples.notes}}));
  result.say_each(samples.notes);
  result.warn(samples.warnings);
}

std::string frame_text(const Frame& frame) {
  const std::string axes = listed(frame.axes, 6);
  if (frame.working.empty()) return axes + ", with no CRS";
  const std::string working = fmt::format("{} ({})", frame.working.label, frame.working.unit);
  if (frame.input.wkt == frame.working.wkt) return fmt::format("{} in {}", axes, working);
  return fmt::format("{} in {}, worked in {}", axes, frame.input.label, working);
}

std::string length_unit(const Crs& crs) {
  return crs.empty() ? "" : crs.unit == "metre" ? " m" : ' ' + crs.unit;
}

std::string rounded(double number, int digits) {
  const std::string text = fmt::format("{:.{}g}", number, digits);
  return std::abs(number) >= 1 && std::abs(number) < 1e9 ? number_text(plain_number(text)) : text;
}

}  // namespace krige
