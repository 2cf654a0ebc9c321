#include "libkrige/project/verbs/holes/composite.hpp"

#include <algorithm>
#include <numeric>

#include "libkrige/core/error.hpp"
#include "libkrige/io/columns/no_core.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/project/staleness.hpp"
#include "libkrige/project/verbs/holes/composite_grades.hpp"
#include "libkrige/project/verbs/holes/hole_store.hpp"

namespace krige {
namespace {

LoggedColumn load_domains(const Store& store, const std::string& column,
                          std::span<const std::string> no_core) {
  if (column.empty()) return {"", {""}, {}};
  if (auto logged = load_logging(store, column)) {
    logged->logging.no_core = no_core_among(logged->labels, no_core);
    return *logged;
  }
  const bool has_geology = store.database().has_table(layer_name(HoleTable::geology));
  throw Error(
      "--domain: the {} table has no column '{}'. It has: {}", has_geology ? "geology" : "assay", column,
      listed(
          find_layer(store, layer_name(has_geology ? HoleTable::geology : HoleTable::assay)).column_names()));
}

// `length` is that of the first well-assayed grade. One that was assayed over other lengths has its own.
PointTable composite_table(const Frame& frame, const std::vector<Hole>& holes, const Composites& made,
                           const Grades& grades, const LoggedColumn& domain) {
  PointTable table{
      frame, made.places, {{"hole"}, {"depth_from", made.from}, {"depth_to", made.to}, {"length"}}};
  table.frame.axes = {"x", "y", "z"};
  std::vector<double> totals;
  for (const std::vector<double>& lengths : made.lengths)
    totals.push_back(std::accumulate(lengths.begin(), lengths.end(), 0.0));
  std::size_t first = 0;
  while (totals[first] < 0.9 * std::ranges::max(totals)) ++first;
  std::vector<double> lengths = made.lengths[first];
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    table.fields[0].texts.push_back(holes[made.holes[i]].name);
    for (std::size_t g = 0; g < totals.size() && made.lengths[first][i] == 0; ++g)
      lengths[i] = std::max(lengths[i], made.lengths[g][i]);
  }
  table.fields[3].numbers = lengths;
  if (!domain.name.empty()) {
    Field& field = table.fields.emplace_back(Field{domain.name});
    for (const std::uint32_t code : made.domains) field.texts.push_back(domain.labels[code]);
  }
  for (std::size_t g = 0; g < totals.size(); ++g)
    table.fields.push_back({grades.names[g], made.grades[g], {}, false, grades.units[g]});
  for (std::size_t g = 0; g < totals.size(); ++g) {
    const auto is_same = [](double own, double common) { return own == 0 || own == common; };
    if (!std::ranges::equal(made.lengths[g], lengths, is_same))
      table.fields.push_back({grades.names[g] + "_length", made.lengths[g]});
  }
  return table;
}

// A blank is an open side or, on both, an exact grade. Gives the two columns' names for each grade.
Json add_bound_columns(const Composites& made, const Grades& grades, PointTable& table) {
  std::vector<std::string> taken;
  for (const Field& field : table.fields) taken.push_back(field.name);
  Json all = Json::object();
  for (std::size_t g = 0; g < grades.names.size(); ++g) {
    if (made.lower[g].empty()) continue;
    std::vector<std::string> names;
    for (const bool is_lower : {true, false}) {
      const std::string& name =
          names.emplace_back(unused_name(taken, grades.names[g] + (is_lower ? "_lower" : "_upper")));
      std::vector<double> bounds = is_lower ? made.lower[g] : made.upper[g];
      std::ranges::replace_if(
          bounds, [](double bound) { return std::isinf(bound); }, kNoNumber);
      table.fields.push_back({name, std::move(bounds), {}, false, grades.units[g]});
    }
    all.set(grades.names[g], names);
  }
  return all;
}

void describe_no_core(const std::vector<Hole>& holes, const LoggedColumn& domain, Result& result) {
  double length = 0;
  for (const Hole& hole : holes) {
    for (const Stretch& stretch : logged_stretches(hole, domain.logging))
      length += domain.logging.has_core(stretch.domain) ? 0 : stretch.to - stretch.from;
  }
  const std::vector<std::string> codes = pick(domain.labels, domain.logging.no_core);
  result.json.set("no_core", codes).set("no_core_length", length);
  if (codes.empty()) return;
  result.say(
      "Taken as lost core or voids, and not as domains, over a length of {:.1f}: {} (--no-core). Any assay "
      "there stays with the rock beside it.",
      length, listed(codes, 12));
}

std::size_t count_without_domain(const Store& store, const CompositeOptions& options) {
  if (options.domain.empty()) return 0;
  Statement count = store.database().query(fmt::format("SELECT count(*) FROM {} WHERE {} IS NULL",
                                                       sql_name(options.name), sql_name(options.domain)));
  count.step();
  return static_cast<std::size_t>(count[0].integer());
}

Json options_record(const CompositeOptions& options) {
  return Json::object({{"length", options.length},
                       {"domain", options.domain},
                       {"unassayed", options.unassayed},
                       {"caps", options.caps},
                       {"no_core", options.no_core},
                       {"below_detection", options.rules.below_detection},
                       {"negatives", options.rules.negatives},
                       {"nodata", options.rules.nodata}});
}

Result write_composites(Job& job, const CompositeOptions& options) {
  Store& store = job.store();
  Result result;
  const StoredHoles stored = load_holes(store);
  const CheckedHoles checked = check_holes(stored.tables);
  const LoggedColumn domain = load_domains(store, options.domain, options.no_core);
  const Grades grades = load_grades(store, options, domain.labels, result);
  const Composites made = composite(checked.holes, grades.columns, domain.logging, options.length);
  if (made.holes.empty()) throw Error("no assay interval can be used. See layer 'hole_problems'");
  PointTable table = composite_table(stored.frame, checked.holes, made, grades, domain);
  const Json bounds = add_bound_columns(made, grades, table);
  job.output_layer(options.name, LayerKind::composites, table, "composite");

  const std::string unit = unit_word(stored.units.depths);
  const auto short_ones = std::ranges::count_if(
      table.fields[3].numbers, [&](double length) { return length < options.length * 0.4999; });
  result.text.insert(
      0, fmt::format("Made {} of {}{} in layer '{}'{}.\n", counted(made.holes.size(), "composite"),
                     options.length, unit.empty() ? "" : ' ' + unit, options.name,
                     domain.name.empty() ? "" : ", split where '" + domain.name + "' changes"));
  const Json described = describe_grades(grades, made, result);
  result.say(
      "An end under half the length joins the composite above: {} did. {} shorter still, for want of more "
      "core, and a fit weighs each by its length.",
      made.joined, counted(short_ones, "composite") + (short_ones == 1 ? " is" : " are"));
  Json domains = Json::array();
  for (std::uint32_t code = 0; code < domain.labels.size() && !domain.name.empty(); ++code) {
    const auto count = std::ranges::count(made.domains, code);
    if (count == 0) continue;
    domains.push(Json::object({{"name", domain.labels[code]}, {"composites", count}}));
    result.say("  {}: {}", code == 0 ? "(no domain logged)" : domain.labels[code],
               counted(count, "composite"));
  }
  describe_no_core(checked.holes, domain, result);
  result.json.set("layer", options.name)
      .set("composites", made.holes.size())
      .set("length", options.length)
      .set("joined", made.joined)
      .set("short", short_ones)
      .set("domain", domain.name.empty() ? Json() : Json(domain.name))
      .set("domains", domains)
      .set("grades", described);
  CheckedHoles changes;
  std::ranges::copy_if(checked.problems, std::back_inserter(changes.problems), [](const Problem& problem) {
    using enum Problem::Kind;
    return problem.table >= HoleTable::assay &&
           (problem.kind <= overlap || problem.kind == repeated || problem.kind == rounding);
  });
  describe_problems(stored.tables, changes, result);
  Json record = options_record(options);
  record.set("grades", described)
      .set("bounds", bounds)
      .set("sources", composite_sources(store, options.domain, grades.names));
  put_record(store, {"composites", options.name, record.dump(), job.context().command});
  return result;
}

// A layer may have been removed, and its name given to samples.
std::vector<StoredRecord> standing_composites(const Store& store) {
  std::vector<std::string> names;
  for (const Layer& layer : list_layers(store)) {
    if (layer.kind == LayerKind::composites) names.push_back(layer.name);
  }
  std::vector<StoredRecord> records = list_records(store, "composites");
  std::erase_if(records, [&](const StoredRecord& record) { return !find_name(names, record.name); });
  return records;
}

}  // namespace

Result make_composites(Job& job, const CompositeOptions& options) {
  job.claim_layer(options.name, LayerKind::composites, "composite");
  Result result = write_composites(job, options);
  job.keep_finding("composite", options.name, result);
  return result;
}

void claim_composites(Job& job) {
  for (const StoredRecord& record : standing_composites(job.store()))
    job.claim_layer(record.name, LayerKind::composites, "composite");
}

void composite_again(Job& job, Result& result) {
  std::vector<std::string> names;
  for (const StoredRecord& record : standing_composites(job.store())) {
    const Json rules = Json::parse(record.definition);
    CompositeOptions options;
    options.length = rules["length"].number();
    options.domain = rules["domain"].text();
    options.unassayed = rules["unassayed"].texts();
    options.caps = rules["caps"].texts();
    if (!rules["no_core"].is_null()) options.no_core = rules["no_core"].texts();
    options.rules.below_detection = rules["below_detection"].text();
    options.rules.negatives = rules["negatives"].text();
    options.rules.nodata = rules["nodata"].texts();
    options.name = names.emplace_back(record.name);
    const std::size_t unlogged = count_without_domain(job.store(), options);
    const Result again = make_composites(job, options);
    if (const std::size_t now = count_without_domain(job.store(), options); now > unlogged) {
      result.warn({fmt::format(
          "Layer '{}' gains {} with no '{}' logged. Add the new holes' logs with --append --geology FILE.",
          record.name, counted(now - unlogged, "composite"), options.domain)});
    }
    result.warn(again.warnings);
    result.say("Layer '{}' is made anew by the same rules, with {:.0f} composites.", record.name,
               again.json["composites"].number());
  }
  result.json.set("composited", names);
}

std::vector<std::string> no_core_codes_of(const Store& store, const Layer& layer) {
  const auto record = find_record(store, "composites", layer.name);
  if (layer.kind != LayerKind::composites || !record) return {};
  const Json codes = Json::parse(record->definition)["no_core"];
  return codes.is_null() ? std::vector<std::string>() : codes.texts();
}

std::string open_unassayed_question(const Store& store, const std::string& layer, const std::string& column) {
  if (layer == layer_name(HoleTable::assay))
    return "Raw assays have unequal lengths. For a tonnage, run composite, and fit again.";
  const auto record = find_record(store, "composites", layer);
  for (const Json& grade : record ? Json::parse(record->definition)["grades"].items() : std::vector<Json>()) {
    if (grade["name"].text() == column && !grade["question"].is_null()) return grade["question"].text();
  }
  return {};
}

}  // namespace krige
