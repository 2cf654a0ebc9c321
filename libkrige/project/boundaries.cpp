#include "libkrige/project/boundaries.hpp"

#include <cmath>

#include "libkrige/geometry/faults.hpp"
#include "libkrige/io/area/boundary_files.hpp"
#include "libkrige/io/fingerprint.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/project/area_file.hpp"

namespace krige {
namespace {

const std::vector<std::string> kTraceKinds{"tips", "through", "ring"};

// The project's own file changes with every command, so it is not watched.
std::string fingerprint_of_shapes(const Store& store, const std::filesystem::path& file) {
  std::error_code absent;
  if (std::filesystem::equivalent(file, store.database().file(), absent)) return "project";
  std::string all = fingerprint_of_file(file);
  if (all.empty() || lower(file.extension().string()) != ".shp") return all;
  for (const char* beside : {".dbf", ".DBF", ".prj", ".PRJ"})
    all += fingerprint_of_file(std::filesystem::path(file).replace_extension(beside));
  return all;
}

MappedFile mapped_file(const Store& store, const AreaOptions& named) {
  return {store.stored_path(named.name), named.layer, fingerprint_of_shapes(store, named.name)};
}

void require_map(const Frame& frame, bool mixed_units, std::string_view what) {
  if (mixed_units || frame.dims() < 2 || frame.dims() > 3)
    throw UsageError("{} lie on a map, so the samples need an x and a y, and perhaps a z", what);
}

/// Four places a hair from each sample, which differ if it is on a line.
Points hairs_about(const Points& samples) {
  const Extent extent = extent_of(samples);
  const double hair = 1e-7 * std::hypot(extent.width(), extent.height());
  Points hairs;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const double x = samples[i][0];
    const double y = samples[i][1];
    hairs.push_back(std::array{x - hair, y, x + hair, y, x, y - hair, x, y + hair});
  }
  return hairs;
}

/// `differ` compares two of `hairs_about` the samples.
void warn_of_samples_on_lines(std::size_t samples,
                              const std::function<bool(std::size_t, std::size_t)>& differ,
                              std::string_view line, Result& result) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < 4 * samples; i += 4) count += differ(i, i + 1) || differ(i + 2, i + 3) ? 1 : 0;
  if (count > 0)
    result.warn({fmt::format(
        "{} right on {}. Each is taken to one side, by rule the west: move the line if that is wrong.",
        counted(count, "sample"), line)});
}

Json file_record(const MappedFile& file) {
  return Json::object({{"path", file.path}, {"layer", file.layer}, {"fingerprint", file.fingerprint}});
}

MappedFile file_from(const Json& json) {
  return {json["path"].text(), json["layer"].text(), json["fingerprint"].text()};
}

Points corners_from(const Json& json) {
  Points corners = Points::from_rows(json["corners"].numbers(), 2);
  if (corners.size() < 2) throw Error("the stored model is damaged. Fit it again");
  return corners;
}

}  // namespace

void read_mapped_domains(Job& job, const Layer& layer, ModelColumns& columns, Result& result) {
  const std::string given = columns.domain;
  const std::size_t equals = given.find('=');
  if (equals == std::string::npos || find_name(layer.column_names(), given)) return;
  if (equals == 0 || equals + 1 == given.size())
    throw UsageError("--domain takes COL or COL=FILE, not '{}'", given);
  require_map(layer.frame, false, "polygons");
  AreaOptions named;
  std::tie(named.name, named.layer) = file_and_layer(given.substr(equals + 1));
  BoundaryFile read =
      read_domain_polygons(job.input(named.name), given.substr(0, equals), layer.frame, named);
  result.say_each(read.notes);
  result.warn(read.warnings);
  columns.domain = read.attribute;
  columns.domain_file = mapped_file(job.store(), named);
  columns.domain_map = std::make_shared<DomainMap>(std::move(read.polygons));
  if (columns.no_core.empty()) columns.no_core = {"none"};
}

void describe_mapped_domains(const LoadedSamples& loaded, const ModelColumns& columns, Result& result) {
  if (!columns.domain_map || loaded.points.empty()) return;
  const std::vector<std::string> present = domain_labels(loaded, columns).names;
  if (present.back().empty()) {
    throw Error("none of the {} is in a polygon of {}. Check its CRS", counted(loaded.ids.size(), "sample"),
                columns.domain_file.path);
  }
  result.say("Samples and targets take their domain from '{}' of {} in {}.", columns.domain,
             counted(columns.domain_map->polygons().size(), "polygon"), columns.domain_file.path);
  const std::vector<std::uint32_t> about = columns.domain_map->at(hairs_about(loaded.points));
  const auto differ = [&](std::size_t a, std::size_t b) {
    return about[a] != about[b] && about[a] != 0 && about[b] != 0;
  };
  warn_of_samples_on_lines(loaded.points.size(), differ, "the edge between two domains", result);
  std::vector<std::string> unsampled = columns.domain_map->names();
  std::erase_if(unsampled, [&](const std::string& name) {
    return name.empty() || std::ranges::binary_search(present, name);
  });
  if (!unsampled.empty())
    result.warn({fmt::format("{} with no sample will be left blank: {}.", counted(unsampled.size(), "domain"),
                             listed(unsampled, 12))});
}

void read_faults(Job& job, const std::string& given, const Frame& frame, const Points& samples,
                 ModelRecord& record, Result& result) {
  if (given.empty() || samples.empty()) return;
  require_map(frame, record.request.mixed_units, "faults");
  AreaOptions named;
  std::tie(named.name, named.layer) = file_and_layer(given);
  const BoundaryFile read = read_fault_lines(job.input(named.name), frame, named);
  Points corners;
  for (const Points& line : read.lines) corners.push_back(line.coordinates);
  require_near_data(extent_of(corners), extent_of(samples), named.name);
  result.say_each(read.notes);
  result.warn(read.warnings);
  const auto faults = std::make_shared<const Faults>(read.lines, samples);
  record.request.faults = faults;
  record.columns.fault_file = mapped_file(job.store(), named);
  const Points hairs = hairs_about(samples);
  const auto differ = [&](std::size_t a, std::size_t b) {
    std::vector<Faults::Side> first, second;
    faults->add_sides(hairs[a][0], hairs[a][1], first);
    faults->add_sides(hairs[b][0], hairs[b][1], second);
    return Faults::passage(first, second) < 0.5;
  };
  warn_of_samples_on_lines(samples.size(), differ, "a fault", result);
  const auto count = [&](FaultTrace::Kind kind) {
    return std::ranges::count(faults->traces(), kind, &FaultTrace::kind);
  };
  result.json.set("faults", faults->traces().size());
  result.say("{}, from {} of {}: {} right across the samples, {} closed, and {} with a tip.",
             counted(faults->traces().size(), "fault"), counted(read.lines.size(), "line"), named.name,
             count(FaultTrace::Kind::kThrough), count(FaultTrace::Kind::kRing),
             count(FaultTrace::Kind::kTips));
}

std::string flag_text(const Store& store, const MappedFile& file) {
  return file.path.empty()
             ? ""
             : store.real_path(file.path).string() + (file.layer.empty() ? "" : ':' + file.layer);
}

void write_boundaries(const ModelRecord& record, Json& json) {
  if (record.request.faults) {
    Json traces = Json::array();
    for (const FaultTrace& trace : record.request.faults->traces()) {
      traces.push(Json::object({{"number", trace.number},
                                {"kind", word_for(trace.kind, kTraceKinds)},
                                {"healing", trace.healing},
                                {"corners", trace.corners.coordinates}}));
    }
    json.set("faults", file_record(record.columns.fault_file).set("traces", traces));
  }
  if (!record.columns.domain_map) return;
  Json polygons = Json::array();
  for (const DomainPolygon& polygon : record.columns.domain_map->polygons()) {
    Json rings = Json::array();
    for (const Ring& ring : polygon.rings)
      rings.push(Json::object({{"is_hole", ring.is_hole}, {"corners", ring.corners.coordinates}}));
    polygons.push(Json::object({{"domain", polygon.domain}, {"rings", rings}}));
  }
  json.set("domain_map", file_record(record.columns.domain_file).set("polygons", polygons));
}

void read_boundaries(const Json& json, ModelRecord& record) {
  if (const Json faults = json["faults"]; !faults.is_null()) {
    std::vector<FaultTrace> traces;
    for (const Json& trace : faults["traces"].items()) {
      const auto kind = static_cast<FaultTrace::Kind>(position_of(trace["kind"].text(), kTraceKinds));
      traces.push_back({corners_from(trace), kind, trace["healing"].number(),
                        static_cast<std::size_t>(std::clamp(trace["number"].number(), 0.0, 1e9))});
    }
    record.columns.fault_file = file_from(faults);
    record.request.faults = std::make_shared<const Faults>(std::move(traces));
    for (ModelPart& part : record.parts) part.model.trend.faults = record.request.faults;
  }
  if (const Json map = json["domain_map"]; !map.is_null()) {
    std::vector<DomainPolygon> polygons;
    for (const Json& polygon : map["polygons"].items()) {
      polygons.push_back({polygon["domain"].text(), {}});
      for (const Json& ring : polygon["rings"].items())
        polygons.back().rings.push_back({corners_from(ring), ring["is_hole"].boolean()});
    }
    record.columns.domain_file = file_from(map);
    record.columns.domain_map = std::make_shared<DomainMap>(std::move(polygons));
  }
}

BoundaryChanges boundary_changes(const Store& store, const Json& record) {
  BoundaryChanges changes;
  for (const char* key : {"domain_map", "faults"}) {
    const Json kept = record[key];
    if (kept.is_null()) continue;
    const MappedFile file = file_from(kept);
    if (file.path.empty() || file.fingerprint == "project") continue;
    const std::string now = fingerprint_of_shapes(store, store.real_path(file.path));
    if (now != file.fingerprint) (now.empty() ? changes.gone : changes.changed).push_back(file.path);
  }
  return changes;
}

}  // namespace krige
