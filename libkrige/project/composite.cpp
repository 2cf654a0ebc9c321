#include "libkrige/project/composite.hpp"

#include <algorithm>
#include <numeric>

#include "libkrige/core/error.hpp"
#include "libkrige/io/column_names.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/project/hole_store.hpp"

namespace krige {
namespace {

bool is_density_name(std::string_view name) {
  return std::ranges::any_of(words_of(name), [](const std::string& word) {
    return is_among(word, "density dens sg bd dbd bulkdensity gravity densidad rho");
  });
}

constexpr double kMostUnassayed = 0.1;

// Numbers that say which sample it is, or where, have no mean worth taking.
bool is_measurement(const LayerColumn& column, const std::vector<std::string>& all_names) {
  const std::vector<std::string> words = words_of(column.name);
  const auto is_axis = [&](const AxisPair& pair) {
    return all_names[pair.x] == column.name || all_names[pair.y] == column.name;
  };
  return column.numeric && !find_name(key_columns(HoleTable::assay), column.name) &&
         !find_name(kAddedHoleColumns, column.name) && !is_label_name(column.name) &&
         height_name(column.name) == HeightName::no &&
         std::ranges::none_of(find_axis_pairs(all_names), is_axis) &&
         (words.empty() ||
          !is_among(words[0], "sample sampleno samplenumber length interval width thickness date"));
}

struct Grades {
  std::vector<std::string> names, units;
  std::vector<Grade> columns;
  std::vector<bool> is_chosen;  ///< Whether --unassayed covers it.
};

Grades load_grades(const Store& store, const CompositeOptions& options, Result& result) {
  if (!store.database().has_table(layer_name(HoleTable::assay))) {
    throw Error("the holes have no assays. Add them with import-holes --append --assay FILE");
  }
  const Layer layer = find_layer(store, layer_name(HoleTable::assay));
  Grades grades;
  for (const LayerColumn& column : layer.columns) {
    if (!column.numeric && is_grade_name(column.name) && lower(column.name) != lower(options.domain)) {
      result.warn(
          {fmt::format("Column '{}' is not composited, since most of its cells are not numbers. Remove any "
                       "units from them, and import the holes anew.",
                       column.name)});
    }
    if (!is_measurement(column, layer.column_names()) || lower(column.name) == lower(options.domain))
      continue;
    RawColumn raw(column.name, options.rules);
    std::vector<bool> is_tested;
    for_each_cell(store, HoleTable::assay, column, [&](SqlValue cell) {
      cell.is_number() ? raw.add(cell.number()) : raw.add(cell.bytes());
      const auto kind = cell.is_number() ? LabValue::Kind::number : parse_lab_value(cell.bytes()).kind;
      is_tested.push_back(kind == LabValue::Kind::below || kind == LabValue::Kind::above);
    });
    RawColumn coded = raw;
    coded.apply_nodata();
    for (std::size_t row = 0; row < is_tested.size(); ++row)
      is_tested[row] = is_tested[row] || !std::isnan(coded.values[row]);
    raw.apply_rules();
    if (std::ranges::all_of(raw.values, [](double value) { return std::isnan(value); })) {
      result.say("{}: no row has a value.", column.name);
      continue;
    }
    // Blanks are told of by their length, under the rule on unassayed core.
    result.say_each({raw.notes.begin() + (raw.counts.missing > 0 ? 1 : 0), raw.notes.end()});
    result.warn(raw.warnings);
    grades.names.push_back(column.name);
    grades.units.push_back(column.unit);
    grades.columns.push_back({std::move(raw.values), std::move(is_tested)});
  }
  if (grades.names.empty())
    throw Error("the assay table has no column of grades. It has: {}", listed(layer.column_names()));
  grades.is_chosen.resize(grades.names.size());
  return grades;
}

void apply_unassayed(std::vector<std::string> rules, Grades& grades) {
  std::stable_partition(rules.begin(), rules.end(),
                        [](const std::string& rule) { return rule.find('=') == std::string::npos; });
  for (const std::string& rule : rules) {
    const std::size_t equals = rule.rfind('=');
    const std::string word = rule.substr(equals + 1);
    const double value = plain_number(word);
    if (word != "omit" && std::isnan(value))
      throw UsageError("--unassayed takes omit or a number, perhaps after COL=, not '{}'", rule);
    const bool is_general = equals == std::string::npos;
    const std::size_t named =
        is_general ? 0 : require_column(grades.names, rule.substr(0, equals), "the assay table");
    for (std::size_t g = 0; g < grades.names.size(); ++g) {
      if (is_general ? is_density_name(grades.names[g]) : g != named) continue;
      grades.columns[g].unassayed = word == "omit" ? std::nullopt : std::optional(value);
      grades.is_chosen[g] = true;
    }
  }
}

void apply_caps(std::vector<std::string> caps, const std::vector<std::string>& domains, Grades& grades) {
  std::stable_partition(caps.begin(), caps.end(),
                        [](const std::string& cap) { return cap.find(':') == std::string::npos; });
  for (const std::string& cap : caps) {
    const std::size_t equals = cap.rfind('=');
    const double value = plain_number(cap.substr(equals + 1));
    if (equals == std::string::npos || std::isnan(value))
      throw UsageError("--cap takes COL=V or COL:DOMAIN=V, not '{}'", cap);
    const std::size_t colon =
        find_name(grades.names, cap.substr(0, equals)) ? equals : std::min(cap.find(':'), equals);
    std::vector<double>& limits =
        grades.columns[require_column(grades.names, cap.substr(0, colon), "the assay table")].caps;
    limits.resize(domains.size(), HUGE_VAL);
    if (colon == equals) {
      limits.assign(domains.size(), value);
      continue;
    }
    if (domains.size() == 1) throw UsageError("--cap {} names a domain, so give --domain", cap);
    const auto domain = find_name(domains, cap.substr(colon + 1, equals - colon - 1));
    if (!domain)
      throw Error("--cap {}: there is no such domain. There are: {}", cap,
                  listed(std::span(domains).subspan(1)));
    limits[*domain] = value;
  }
}

LoggedColumn load_domains(const Store& store, const std::string& column) {
  if (column.empty()) return {"", {""}, {}};
  if (auto logged = load_logging(store, column)) return *logged;
  const bool has_geology = store.database().has_table(layer_name(HoleTable::geology));
  throw Error(
      "--domain: the {} table has no column '{}'. It has: {}", has_geology ? "geology" : "assay", column,
      listed(
          find_layer(store, layer_name(has_geology ? HoleTable::geology : HoleTable::assay)).column_names()));
}

double total_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

// `length` is that of the first well-assayed grade. One that was assayed over other lengths has its own.
PointTable composite_table(const Frame& frame, const std::vector<Hole>& holes, const Composites& made,
                           const Grades& grades, const LoggedColumn& domain) {
  PointTable table{
      frame, made.places, {{"hole"}, {"depth_from", made.from}, {"depth_to", made.to}, {"length"}}};
  table.frame.axes = {"x", "y", "z"};
  std::vector<double> totals;
  for (const std::vector<double>& lengths : made.lengths) totals.push_back(total_of(lengths));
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

Json describe_grades(const Grades& grades, const Composites& made, Result& result) {
  Json all = Json::array();
  for (std::size_t g = 0; g < grades.names.size(); ++g) {
    const std::string& name = grades.names[g];
    const GradeTotals& totals = made.totals[g];
    const std::optional<double> fill = grades.columns[g].unassayed;
    const double length = total_of(made.lengths[g]);
    double metal = 0;
    for (std::size_t i = 0; i < made.holes.size(); ++i)
      metal += made.lengths[g][i] > 0 ? made.lengths[g][i] * made.grades[g][i] : 0;
    const double share = totals.unassayed / (totals.assayed + totals.unassayed);
    const double kept = totals.metal - totals.capped_metal;
    const double as_zero = kept / (totals.assayed + totals.unassayed);
    result.say(
        "{}: mean {:.4g} over a length of {:.1f}. Length x grade is {:.2f} in the assays and {:.2f} in the "
        "composites.",
        name, metal / length, length, totals.metal, metal);
    if (!grades.columns[g].caps.empty()) {
      result.say("  {} capped, which takes {:.2f}% of the metal (--cap).", counted(totals.capped, "assay"),
                 100 * totals.capped_metal / totals.metal);
    }
    const bool is_large = share > kMostUnassayed && !is_density_name(name);
    std::string question;
    if (share > 0) {
      result.say("  {:.3g}% of the core was never assayed, and is {} (--unassayed).{}", 100 * share,
                 fill ? "taken as " + number_text(*fill) : "left out",
                 is_large ? fmt::format(" The mean is {:.4g} with it left out, and {:.4g} with it as zero.",
                                        kept / totals.assayed, as_zero)
                          : "");
    }
    if (is_large && !grades.is_chosen[g]) {
      question = fmt::format(
          "{0:.0f}% of the core was never assayed for {1}. The mean grade is {2:.4g} with it left out, and "
          "{3:.4g} "
          "with it as zero. For a tonnage, choose: run composite with --unassayed omit, or with --unassayed "
          "0 if "
          "it was judged barren, and fit again.",
          100 * share, name, kept / totals.assayed, as_zero);
      result.warn({question});
    }
    all.push(Json::object({{"name", name},
                           {"length", length},
                           {"mean", metal / length},
                           {"metal", metal},
                           {"assayed_length", totals.assayed},
                           {"assayed_metal", totals.metal},
                           {"capped", totals.capped},
                           {"capped_metal", totals.capped_metal},
                           {"unassayed_length", totals.unassayed},
                           {"unassayed_share", share},
                           {"unassayed", fill                  ? Json(*fill)
                                         : grades.is_chosen[g] ? Json("omit")
                                                               : Json()},
                           {"mean_omitted", kept / totals.assayed},
                           {"mean_as_zero", as_zero},
                           {"question", question.empty() ? Json() : Json(question)}}));
  }
  return all;
}

Json options_record(const CompositeOptions& options) {
  return Json::object({{"length", options.length},
                       {"domain", options.domain},
                       {"unassayed", options.unassayed},
                       {"caps", options.caps},
                       {"below_detection", options.rules.below_detection},
                       {"negatives", options.rules.negatives},
                       {"nodata", options.rules.nodata}});
}

Result write_composites(Job& job, const CompositeOptions& options) {
  Store& store = job.store();
  Result result;
  const StoredHoles stored = load_holes(store);
  const CheckedHoles checked = check_holes(stored.tables);
  Grades grades = load_grades(store, options, result);
  const LoggedColumn domain = load_domains(store, options.domain);
  apply_unassayed(options.unassayed, grades);
  apply_caps(options.caps, domain.labels, grades);
  const Composites made = composite(checked.holes, grades.columns, domain.logging, options.length);
  if (made.holes.empty()) throw Error("no assay interval can be used. See layer 'hole_problems'");
  const PointTable table = composite_table(stored.frame, checked.holes, made, grades, domain);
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
      "core.",
      made.joined, counted(short_ones, "composite") + (short_ones == 1 ? " is" : " are"));
  Json domains = Json::array();
  for (std::uint32_t code = 0; code < domain.labels.size() && !domain.name.empty(); ++code) {
    const auto count = std::ranges::count(made.domains, code);
    if (count == 0) continue;
    domains.push(Json::object({{"name", domain.labels[code]}, {"composites", count}}));
    result.say("  {}: {}", code == 0 ? "(no domain logged)" : domain.labels[code],
               counted(count, "composite"));
  }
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
  put_record(store, {"composites", options.name, options_record(options).set("grades", described).dump(),
                     job.context().command});
  return result;
}

}  // namespace

Result make_composites(Job& job, const CompositeOptions& options) {
  Result result = write_composites(job, options);
  job.keep_finding("composite", options.name, result);
  return result;
}

void composite_again(Job& job, Result& result) {
  std::vector<std::string> names;
  for (const StoredRecord& record : list_records(job.store(), "composites")) {
    if (!job.store().database().has_table(record.name)) continue;
    const Json rules = Json::parse(record.definition);
    CompositeOptions options;
    options.length = rules["length"].number();
    options.domain = rules["domain"].text();
    options.unassayed = rules["unassayed"].texts();
    options.caps = rules["caps"].texts();
    options.rules.below_detection = rules["below_detection"].text();
    options.rules.negatives = rules["negatives"].text();
    options.rules.nodata = rules["nodata"].texts();
    options.name = names.emplace_back(record.name);
    const Result again = make_composites(job, options);
    result.warn(again.warnings);
    result.say("Layer '{}' is made anew by the same rules, with {:.0f} composites.", record.name,
               again.json["composites"].number());
  }
  result.json.set("composited", names);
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
