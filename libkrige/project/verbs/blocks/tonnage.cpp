#include "libkrige/project/verbs/blocks/tonnage.hpp"

#include "libkrige/core/statistics.hpp"
#include "libkrige/io/columns/lab_value.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/io/units.hpp"
#include "libkrige/project/describe.hpp"
#include "libkrige/project/verbs/blocks/blocks.hpp"
#include "libkrige/project/verbs/holes/composite.hpp"
#include "libkrige/project/verbs/holes/hole_store.hpp"
#include "libkrige/resource/tonnage.hpp"

namespace krige {
namespace {

constexpr double kTroyOuncesInATonne = 1e6 / kGramsInATroyOunce;

// Tonnes of metal in a tonne of rock of grade 1.
double metal_share(const std::string& grade_unit) {
  return grade_unit == "fraction" ? 1 : unit_in(grade_unit)->parts_per_billion / 1e9;
}

// The words of --thickness, for some blocks.
class BlockThickness {
 public:
  BlockThickness(Job& job, const TonnageRequest& request, const OpenModel& grade, const Sites& blocks,
                 double metres, Result& result)
      : factor(request.thickness.empty() ? 1 : plain_number(request.thickness)) {
    if (!std::isnan(factor)) return;
    const Job::Subject subject = job.subject();
    Result opened;
    const OpenModel& model =
        model_.emplace(job, ModelChoice{.model = request.thickness, .exact = request.model.exact}, opened);
    job.return_to(subject);
    result.warn(opened.warnings);
    if (model.name == grade.name)
      throw Error("model '{}' cannot be both the grade and the thickness. Name the grade's with --model",
                  model.name);
    if (model.frame().dims() != 2 || !same_crs(model.frame().working, grade.frame().working))
      throw Error("model '{}' is not in the coordinates of model '{}', so it cannot be its thickness",
                  model.name, grade.name);
    const double own_metres = metres_named(model.loaded.query.value + ' ' + value_unit(model.loaded));
    factor = own_metres > 0 ? own_metres / metres : 1;
    modelled.emplace(model.mixture(), model.sites(blocks.places), blocks);
    result.say("The thickness is model '{}', read in {}. Its mean over the blocks is {} m.", model.name,
               own_metres > 0 ? "the unit that its column names" : "the coordinates' unit",
               rounded(mean() * metres));
    result.json.set("thickness_model", model.name);
  }

  /// In the coordinates' unit.
  [[nodiscard]] double mean() const { return factor * (modelled ? mean_of(modelled->estimates) : 1); }

  double factor;  ///< The thickness itself, or what turns the model's into the coordinates' unit.
  std::optional<Thickness> modelled;

 private:
  std::optional<OpenModel> model_;
};

// 0 if it is unknown.
double coordinate_metres(const OpenModel& model, const std::string& given, Result& result) {
  const Crs& crs = model.frame().working;
  const double known = model.metres();
  if (known == 0 || given.empty() || given == unit_word(known)) return known > 0 ? known : metres_in(given);
  if (crs.empty())
    throw Error("the holes were imported in {}, but --units says {}. Leave it out, or import them anew",
                unit_word(known), given);
  result.warn({fmt::format("--units {} is not used: the blocks are in the unit of {}, the {}.", given,
                           crs.label, crs.unit)});
  return known;
}

// Empty if it is unknown.
std::string settled_grade_unit(const OpenModel& model, const std::string& given, Result& result) {
  const std::string& value = model.loaded.query.value;
  std::string stated = grade_unit_in(value + ' ' + value_unit(model.loaded));
  if (given.empty()) return stated;
  if (!stated.empty() && metal_share(stated) != metal_share(given))
    result.warn({fmt::format("Column '{}' says that it is in {}, but it is taken as {} (--grade-unit).",
                             value, stated, given)});
  return given;
}

void check_tonnage_flags(const TonnageRequest& request) {
  check_csv_format(request.out);
  TonnageOptions{request.cutoffs, request.realisations}.check();
  if (!request.grade_unit.empty() && !is_among(request.grade_unit, "pct ppm g/t ppb opt fraction"))
    throw UsageError("--grade-unit takes pct, ppm, g/t, ppb, opt or fraction");
  if (plain_number(request.thickness) <= 0) throw UsageError("--thickness must be above zero");
}

// With thousands marked, to four digits: the rest would be false precision.
std::string mass_text(double tonnes) {
  if (std::isnan(tonnes) || tonnes < 1000) return std::isnan(tonnes) ? "-" : rounded(tonnes);
  const double step = power_of_ten_below(tonnes, -3);
  std::string text = fmt::format("{:.0f}", std::round(tonnes / step) * step);
  for (std::size_t at = text.size(); at > 3; at -= 3) text.insert(at - 3, ",");
  return text;
}

class TonnageTable {
 public:
  TonnageTable(const std::string& grade_unit, bool has_domains, Result& result)
      : metal_(metal_share(grade_unit)),
        in_ounces_(is_among(grade_unit, "g/t opt")),
        has_domains_(has_domains),
        result_(result) {
    result.say("{:8} {:^39}   {:^35}   {}", "", "estimated blocks", "their true metal",
               "   metal with perfect selection");
    result.say(kLine, "cut-off", "tonnes", grade_unit, in_ounces_ ? "metal (oz)" : "metal (t)", "P10", "P50",
               "P90", "P10", "P50", "P90");
  }

  void add(const std::string& domain, const std::vector<TonnageRow>& rows) {
    if (has_domains_) result_.say("{}", domain);
    for (const TonnageRow& row : rows) {
      const double metal = row.estimate.content * metal_;
      std::vector<std::pair<std::string, double>> cells{{"cutoff", row.cutoff},
                                                        {"tonnes", row.estimate.tonnes},
                                                        {"grade", row.estimate.grade()},
                                                        {"metal", metal}};
      const auto add_spread = [&](const char* name, const std::array<double, 3>& values, double factor) {
        for (std::size_t k = 0; k < 3; ++k)
          cells.emplace_back(fmt::format("{}_p{}", name, 10 + 40 * k), values[k] * factor);
      };
      add_spread("tonnes", row.tonnes, 1);
      add_spread("grade", row.grade, 1);
      add_spread("metal", row.content, metal_);
      const double shown = metal_ * (in_ounces_ ? kTroyOuncesInATonne : 1);
      if (in_ounces_) {
        cells.emplace_back("metal_oz", row.estimate.content * shown);
        add_spread("metal_oz", row.content, shown);
      }
      add_spread("reported_grade", row.reported_grade, 1);
      add_spread("reported_metal", row.reported_content, metal_);
      if (in_ounces_) add_spread("reported_metal_oz", row.reported_content, shown);
      table.fields.resize(cells.size() + (has_domains_ ? 1 : 0));
      table.points.coordinates.push_back(0);
      Json entry = Json::object({{"domain", domain}});
      for (std::size_t k = 0; k < cells.size(); ++k) {
        table.fields[k].name = cells[k].first;
        table.fields[k].numbers.push_back(cells[k].second);
        entry.set(cells[k].first, cells[k].second);
      }
      if (has_domains_) {
        table.fields.back().name = "domain";
        table.fields.back().texts.push_back(domain);
      }
      json.push(entry);
      const auto mass = [&](double content) { return mass_text(content * shown); };
      result_.say(kLine, number_text(row.cutoff), mass_text(row.estimate.tonnes),
                  row.estimate.tonnes > 0 ? rounded(row.estimate.grade(), 3) : "-",
                  mass(row.estimate.content), mass(row.reported_content[0]), mass(row.reported_content[1]),
                  mass(row.reported_content[2]), mass(row.content[0]), mass(row.content[1]),
                  mass(row.content[2]));
    }
  }

  PointTable table{{}, {1, {}}, {}, std::nullopt};
  Json json = Json::array();

 private:
  static constexpr const char* kLine =
      "{:>8} {:>15} {:>9} {:>13}   {:>11} {:>11} {:>11}   {:>11} {:>11} {:>11}";

  double metal_;  ///< Tonnes of it in a tonne of rock of grade 1.
  bool in_ounces_, has_domains_;
  Result& result_;
};

}  // namespace

Result report_tonnage(Job& job, const TonnageRequest& request) {
  check_tonnage_flags(request);
  const std::filesystem::path draft = job.output(request.out, "tonnage");
  Result result;
  const OpenModel model(job, request.model, result);
  const std::string& value = model.loaded.query.value;
  const double metres = coordinate_metres(model, request.units, result);
  const std::string grade_unit = settled_grade_unit(model, request.grade_unit, result);
  const bool is_flat = model.frame().dims() == 2;
  if (!request.thickness.empty() && !is_flat) throw UsageError("--thickness is for a 2D model");
  std::string open = open_unassayed_question(job.store(), model.loaded.layer.name, value);
  const auto ask = [&](const std::string& question) { open += (open.empty() ? "" : "\n") + question; };
  if (metres == 0)
    ask("The coordinates have no CRS, so their unit is unknown. Give --units m or --units ft.");
  if (grade_unit.empty())
    ask(fmt::format(
        "The name '{}' does not give the grade's unit. Give --grade-unit pct, ppm, g/t, ppb, fraction or "
        "opt (troy ounces in a short ton).",
        value));
  if (is_flat && request.thickness.empty())
    ask("The model is 2D. Give --thickness, in the coordinates' unit or as a model's name.");
  if (!open.empty()) throw Error("{}", open);
  if (grade_unit == "pct" && mean_of(model.samples.values) > 100)
    throw Error("the mean of '{}' is over 100, so it is not in percent. Check --grade-unit", value);
  if (grade_unit == "fraction" && mean_of(model.samples.values) > 1)
    throw Error("the mean of '{}' is over 1, so it is not a fraction. Check --grade-unit", value);

  const OpenBlocks opened(job, find_block_rules(job.store(), request.blocks, result), model, result);
  const BlockModel& blocks = opened.blocks;
  std::vector<double> tonnes = block_densities(job, request.density, opened, model, result);
  const double density = mean_of(tonnes);
  const BlockThickness thickness(job, request, model, blocks.sites, metres, result);
  const double to_cubic_metres = thickness.factor * std::pow(metres, 3);
  const double volume = blocks.volume(blocks.lattice.size) * thickness.mean() * std::pow(metres, 3);
  const std::vector<double> volumes = blocks.volumes();
  for (std::size_t i = 0; i < tonnes.size(); ++i) tonnes[i] *= volumes[i] * to_cubic_metres;
  // Checked anew, as the model may have changed since the blocks were made.
  const BlockGrades grades = estimate_blocks(model.mixture(), model.samples, blocks, job.context().progress);
  Result checks;
  check_block_means(blocks, model, grades, checks);
  result.warn(checks.warnings);
  result.json.set("check", checks.json["check"]);
  const TonnageOptions options{.cutoffs = request.cutoffs,
                               .realisations = request.realisations,
                               .seed = job.context().seed,
                               .progress = job.context().progress,
                               .estimates = grades.mean,
                               .thickness = thickness.modelled ? &*thickness.modelled : nullptr};
  const Tonnage found = grade_and_tonnage(model.mixture(), blocks.sites, tonnes, options);

  result.say("A whole block is {} m³, at a mean density of {} t/m³.\n", rounded(volume, 6), rounded(density));
  TonnageTable made(grade_unit, model.has_domains(), result);
  made.add("all", found.total);
  for (std::size_t d = 0; model.has_domains() && d < found.domains.size(); ++d)
    made.add(model.record.parts[d].domain, found.domains[d]);
  write_points(draft, made.table);
  if (request.realisations > 0) {
    result.say(
        "\nEstimated blocks are those whose estimate reaches the cut-off. Their true metal is what those "
        "same "
        "blocks hold (columns reported_*). Perfect selection takes the blocks whose true grade reaches it, "
        "which "
        "no estimate can pick out (tonnes_p10 and so on). Both are over {}{}, and take the model, domains "
        "and "
        "density as known.{}",
        counted(request.realisations, "realisation"),
        found.simulated < tonnes.size()
            ? fmt::format(" of {} that stand for all", counted(found.simulated, "block"))
            : "",
        thickness.modelled ? " The thickness is drawn too, independently of the grade." : "");
  }
  result.say("Wrote {}.", request.out.string());
  result.json.set("path", request.out.string())
      .set("grade_unit", grade_unit)
      .set("metal_unit", "t")
      .set("block_volume", volume)
      .set("density", density)
      .set("realisations", request.realisations)
      .set("simulated_blocks", found.simulated)
      .set("rows", made.json);
  model.warn_of_jitter(result);
  job.keep_finding("tonnage", result);
  return result;
}

}  // namespace krige
