#include "libkrige/project/measurements.hpp"

#include <array>
#include <cmath>
#include <map>
#include <set>

#include "libkrige/core/angles.hpp"
#include "libkrige/core/error.hpp"
#include "libkrige/core/statistics.hpp"
#include "libkrige/io/area/domain_map.hpp"
#include "libkrige/io/columns/column_names.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/model/observations.hpp"
#include "libkrige/project/describe.hpp"

namespace krige {
namespace {

const std::vector<double>& numbers_of(const LoadedSamples& loaded, const std::string& name) {
  return loaded.numbers[require_column(loaded.query.numbers, name, loaded.layer.name)];
}

/// Negative for a blank. Empty without a column.
std::vector<int> codes_of(const LoadedSamples& loaded, const std::string& column) {
  std::vector<int> named;
  if (column.empty()) return named;
  const Labels& labels = labels_of(loaded, column);
  for (const std::uint32_t code : labels.codes)
    named.push_back(labels.names[code].empty() ? -1 : static_cast<int>(code));
  return named;
}

std::string column_named(const Layer& layer, std::string_view names) {
  const auto found = std::ranges::find_if(
      layer.columns, [&](const LayerColumn& column) { return is_among(run_together(column.name), names); });
  return found == layer.columns.end() ? "" : found->name;
}

class SlopeReader {
 public:
  SlopeReader(const LoadedSamples& loaded, const SlopeColumns& columns, Samples& samples)
      : loaded_(loaded), columns_(columns), samples_(samples), dims_(loaded.points.dims) {
    samples.sites.directions.resize(samples.size() * dims_);
    if (columns.error > 0) samples.errors.resize(samples.size());
    for (std::size_t i = 0; i < samples.groups.size(); ++i) {
      groups_[samples.ids[i]] = samples.groups[i];
      last_group_ = std::max(last_group_, samples.groups[i]);
    }
  }

  void read(std::size_t row) {
    row_ = row;
    for (std::size_t axis = 0; axis < columns_.gradient.size(); ++axis) {
      std::vector<double> direction(dims_);
      direction[axis] = 1;
      add(direction, cell(columns_.gradient[axis]));
    }
    if (!columns_.slope.empty()) add(slope_direction(), cell(columns_.slope));
    if (columns_.dip.empty() || std::isnan(cell(columns_.dip))) return;
    const double dip = cell(columns_.dip);
    if (!(dip >= 0 && dip < 90)) {
      throw Error("Row {} has a dip of {}. A surface's dip is in degrees, from 0 to below 90.", id(), dip);
    }
    // Flat ground has no dip direction, and needs none.
    const double azimuth = dip == 0 ? 0 : cell(columns_.dip_direction);
    add(bearing(azimuth), -std::tan(dip * kDegree));
    add(bearing(azimuth + 90), 0);
  }

 private:
  [[nodiscard]] std::int64_t id() const { return loaded_.readings.ids[row_]; }
  [[nodiscard]] double cell(const std::string& name) const {
    return loaded_.readings.columns[require_column(loaded_.query.readings, name, loaded_.layer.name)][row_];
  }

  [[nodiscard]] std::vector<double> bearing(double azimuth) const {
    const std::array level = heading(azimuth, 0);
    std::vector direction{level[0], level[1]};
    direction.resize(dims_);
    return direction;
  }

  [[nodiscard]] std::vector<double> slope_direction() const {
    if (columns_.direction.size() < dims_) return bearing(cell(columns_.direction[0]));
    std::vector<double> direction;
    double length = 0;
    for (const std::string& name : columns_.direction)
      length = std::hypot(length, direction.emplace_back(cell(name)));
    for (double& part : direction) part /= length;
    return direction;
  }

  void add(const std::vector<double>& direction, double slope) {
    if (std::isnan(slope)) return;
    if (!std::isfinite(direction[0])) {
      throw Error("Row {} has a slope or dip but no direction. Fill it in, or leave it out with --where.",
                  id());
    }
    const auto place = loaded_.readings.points[row_];
    std::vector<double> content = direction;
    content.insert(content.end(), place.begin(), place.end());
    content.push_back(slope);
    if (!seen_.insert(content).second && loaded_.query.rules.duplicates != "keep") return;
    Sites& sites = samples_.sites;
    sites.places.push_back(place);
    sites.directions.insert(sites.directions.end(), direction.begin(), direction.end());
    samples_.values.push_back(slope);
    samples_.ids.push_back(id());
    if (!samples_.lower.empty()) samples_.lower.push_back(kNoNumber), samples_.upper.push_back(kNoNumber);
    if (!sites.lengths.empty()) sites.lengths.push_back(1);
    if (!samples_.errors.empty() || columns_.error > 0) samples_.errors.push_back(columns_.error);
    if (!sites.batches.empty()) sites.batches.push_back(-1);
    if (!sites.sources.empty()) sites.sources.push_back(-1);
    if (!samples_.groups.empty())
      samples_.groups.push_back(groups_.try_emplace(id(), ++last_group_).first->second);
  }

  const LoadedSamples& loaded_;
  const SlopeColumns& columns_;
  Samples& samples_;
  std::size_t dims_;
  std::size_t row_ = 0;
  std::set<std::vector<double>> seen_;
  std::map<std::int64_t, int> groups_;
  int last_group_ = 0;
};

void drop_rows_without_drift(Samples& samples, const std::vector<Drift>& drifts, Result& result) {
  for (std::size_t k = 0; k < drifts.size(); ++k) {
    std::vector<Index> rows = all_rows(samples.size());
    const std::size_t lacking =
        std::erase_if(rows, [&](Index i) { return std::isnan(samples.sites.drifts[k][i]); });
    if (lacking == 0) continue;
    if (rows.empty()) throw Error("{} has no data at any sample. Check its CRS and extent", drifts[k].raster);
    result.warn(
        {fmt::format("{} left out, where {} has no data.", counted(lacking, "sample"), drifts[k].raster)});
    samples = samples.subset(rows);
  }
}

}  // namespace

const Labels& labels_of(const LoadedSamples& loaded, const std::string& name) {
  return loaded.labels[require_column(loaded.query.labels, name, loaded.layer.name)];
}

Labels domain_labels(const LoadedSamples& loaded, const ModelColumns& columns) {
  if (!columns.domain_map) return labels_of(loaded, columns.domain);
  Labels labels{{}, columns.domain_map->at(loaded.points)};
  const std::set distinct(labels.codes.begin(), labels.codes.end());
  const std::vector present(distinct.begin(), distinct.end());
  labels.names = pick(columns.domain_map->names(), present);
  for (std::uint32_t& code : labels.codes) code = std::ranges::lower_bound(present, code) - present.begin();
  return labels;
}

void ModelColumns::add_to(SampleQuery& query, std::size_t dims) const {
  const auto add = [](std::vector<std::string>& list, const std::string& name) {
    if (!name.empty() && !find_name(list, name)) list.push_back(name);
  };
  if (!slopes.gradient.empty() && slopes.gradient.size() != dims) {
    throw UsageError("--gradient takes a column for each of the layer's {} coordinates", dims);
  }
  if (slopes.slope.empty() != slopes.direction.empty() ||
      (slopes.direction.size() > 1 && slopes.direction.size() != dims)) {
    throw UsageError(
        "--slope goes with --direction, which is a column of azimuths or one for each coordinate");
  }
  if (slopes.dip.empty() != slopes.dip_direction.empty() || (!slopes.dip.empty() && dims != 2)) {
    throw UsageError("--dip goes with --dip-direction, on a 2D layer whose --value is the surface's height");
  }
  if (slopes.error < 0) throw UsageError("--slope-error is a standard deviation, so it cannot be negative");
  add(query.numbers, error);
  for (const Drift& drift : drifts) add(query.numbers, drift.is_column ? drift.name : "");
  if (!reference.empty() && offset_by.empty())
    throw UsageError("--reference names one of the batches of --offset-by");
  for (const std::string& name :
       {offset_by, hole, domain_map ? "" : domain, shared_by == "none" ? "" : shared_by})
    add(query.labels, name);
  for (const auto& names :
       {slopes.gradient, slopes.direction, {slopes.slope, slopes.dip, slopes.dip_direction}}) {
    for (const std::string& name : names) add(query.readings, name);
  }
  if (!domain.empty() && !query.readings.empty())
    throw UsageError("--domain cannot go with slopes. Fit each domain by itself, with --where");
}

Drift parse_drift(const Store& store, const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos) return {text};
  if (equals == 0 || equals + 1 == text.size())
    throw UsageError("--drift takes COL or COL=RASTER, not '{}'", text);
  return {text.substr(0, equals), store.stored_path(text.substr(equals + 1))};
}

void check_raster_against_column(const Raster& raster, const Drift& drift, const LoadedSamples& loaded) {
  if (!drift.is_column) return;
  constexpr std::size_t kEnoughSamples = 2000;
  std::vector<Index> rows;
  for (std::size_t i = 0; i < loaded.ids.size(); i += 1 + loaded.ids.size() / kEnoughSamples)
    rows.push_back(i);
  std::vector<double> read = raster.sample(pick(loaded.points, rows), drift.sampling());
  std::vector<Index> covered = all_rows(rows.size());
  std::erase_if(covered, [&](Index i) { return std::isnan(read[i]); });
  if (covered.size() < 5) return;
  read = pick(read, covered);
  rows = pick(rows, covered);
  const std::vector<double> own = pick(numbers_of(loaded, drift.name), rows);
  std::vector<double> differences(own.size());
  std::ranges::transform(read, own, differences.begin(), std::minus());
  const double scale = std::sqrt(variance_of(read) / variance_of(own));
  const double correlation =
      (variance_of(read) + variance_of(own) - variance_of(differences)) / (2 * scale * variance_of(own));
  // A coarse raster is smoother than the samples, but then it does not follow them closely.
  const bool is_rescaled =
      scale > 0 && std::abs(correlation) > 0.8 && (correlation < 0 || scale > 1.6 || scale < correlation / 2);
  const double offset = mean_of(differences);
  if (!is_rescaled && !(std::abs(offset) > std::sqrt(std::max(variance_of(own), variance_of(differences)))))
    return;
  const auto example = [&](std::size_t k) {
    return fmt::format("fid {} has {:.6g} and the raster {:.6g}", loaded.ids[rows[k]], own[k], read[k]);
  };
  throw Error(
      "at the samples, {} is {} column '{}': {}, and {}. Put both in one unit and datum, or let the samples "
      "read the "
      "raster too, under a name that is no column: fit with --drift {}",
      drift.raster,
      is_rescaled ? rounded(std::copysign(scale, correlation), 3) + " times"
                  : rounded(std::abs(offset), 3) + (offset > 0 ? " above" : " below"),
      drift.name, example(0), example(1), shell_word(drift.name + "_raster=" + drift.raster));
}

std::string hole_column(const Layer& layer) {
  return layer.frame.dims() == 3 ? column_named(layer, kHoleNames) : "";
}

std::string source_column(const Layer& layer) {
  const std::string line =
      column_named(layer, "line lineno lineid linenumber linename flightline traverse track transect");
  return !line.empty()
             ? line
             : column_named(layer, "batch batchno batchid batchnumber labbatch labjob labjobno jobno");
}

Samples to_samples(Job& job, const LoadedSamples& loaded, const ModelColumns& columns, Result& result) {
  Samples samples{{loaded.points},
                  loaded.values,
                  {},
                  group_into_holes(loaded.points, codes_of(loaded, columns.hole)),
                  loaded.ids,
                  loaded.lower,
                  loaded.upper};
  samples.sites.lengths = loaded.lengths;
  samples.sites.sources =
      columns.shared_by == "none" ? std::vector(samples.size(), -1) : codes_of(loaded, columns.shared_by);
  if (!columns.error.empty()) samples.errors = numbers_of(loaded, columns.error);
  if (!columns.offset_by.empty()) {
    const std::vector<std::uint32_t>& codes = labels_of(loaded, columns.offset_by).codes;
    samples.sites.batches.assign(codes.begin(), codes.end());
  }
  for (const Drift& drift : columns.drifts) {
    samples.sites.drifts.push_back(
        drift.is_column ? numbers_of(loaded, drift.name)
                        : Raster(job.input(job.store().real_path(drift.raster)), loaded.layer.frame.working)
                              .sample(loaded.points, drift.sampling()));
  }
  drop_rows_without_drift(samples, columns.drifts, result);
  if (loaded.query.readings.empty()) return samples;
  if (!columns.drifts.empty())
    throw UsageError("a drift's slope is not known, so --drift cannot go with slopes");
  const std::size_t values = samples.size();
  SlopeReader reader(loaded, columns.slopes, samples);
  for (std::size_t row = 0; row < loaded.readings.ids.size(); ++row) reader.read(row);
  if (samples.size() == values) {
    throw Error("no row has a slope in {}. Choose other columns", listed(loaded.query.readings));
  }
  result.say("{} read from {}.", counted(samples.size() - values, "slope"), listed(loaded.query.readings));
  return samples;
}

std::vector<int> positions_among(const std::vector<std::string>& labels,
                                 const std::vector<std::string>& names) {
  std::vector<int> positions;
  for (const std::string& label : labels) {
    const auto found = std::ranges::find(names, label);
    positions.push_back(found == names.end() ? -1 : static_cast<int>(found - names.begin()));
  }
  return positions;
}

void assign_domains(Samples& samples, const LoadedSamples& loaded, const ModelColumns& columns,
                    const std::vector<std::string>& names) {
  if (columns.domain.empty()) return;
  const Labels labels = domain_labels(loaded, columns);
  const std::vector<int> positions = positions_among(labels.names, names);
  for (const std::int64_t id : samples.ids) {
    samples.sites.domains.push_back(
        positions[labels.codes[std::ranges::lower_bound(loaded.ids, id) - loaded.ids.begin()]]);
  }
}

std::vector<std::string> batch_names(const LoadedSamples& loaded, const ModelColumns& columns) {
  return columns.offset_by.empty() ? std::vector<std::string>() : labels_of(loaded, columns.offset_by).names;
}

std::string value_unit(const LoadedSamples& loaded) {
  return loaded.query.formula.empty() ? loaded.layer.column(loaded.query.value).unit : "";
}

}  // namespace krige
