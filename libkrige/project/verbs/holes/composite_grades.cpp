#include "libkrige/project/verbs/holes/composite_grades.hpp"

#include <algorithm>
#include <numeric>

#include "libkrige/core/error.hpp"
#include "libkrige/io/columns/column_names.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/project/verbs/holes/hole_store.hpp"

namespace krige {
namespace {

// Measured on core whether or not it goes to a laboratory.
bool is_physical_property(std::string_view name) {
  return is_density_name(name) ||
         (!is_grade_name(name.substr(0, name.find_first_of(" _("))) &&
          has_word(name, "recovery rec rqd magsus mag susceptibility weight wt mass kg moisture"));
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
      if (is_general ? !grades.columns[g].is_assay : g != named) continue;
      grades.columns[g].unassayed = word == "omit" ? std::nullopt : std::optional(value);
      grades.columns[g].fills_only_bare_core = is_general;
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

}  // namespace

Grades load_grades(const Store& store, const CompositeOptions& options,
                   const std::vector<std::string>& domains, Result& result) {
  if (!store.database().has_table(layer_name(HoleTable::assay))) {
    throw Error("the holes have no assays. Add them with import-holes --append --assay FILE");
  }
  const Layer layer = find_layer(store, layer_name(HoleTable::assay));
  ValueRules rules = options.rules;
  if (rules.below_detection.empty()) rules.below_detection = "bound";
  Grades grades;
  for (const LayerColumn& column : layer.columns) {
    if (!column.numeric && is_grade_name(column.name) && lower(column.name) != lower(options.domain)) {
      result.warn(
          {fmt::format("Column '{}' is not composited, since most of its cells are not numbers in one "
                       "unit. Correct them, and import the holes anew.",
                       column.name)});
    }
    if (!is_measurement(column, layer.column_names()) || lower(column.name) == lower(options.domain))
      continue;
    RawColumn raw(column.name, rules, column.unit);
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
    grades.columns.back().lower = std::move(raw.lower);
    grades.columns.back().upper = std::move(raw.upper);
    grades.columns.back().is_assay = !is_physical_property(column.name);
  }
  if (grades.names.empty())
    throw Error("the assay table has no column of grades. It has: {}", listed(layer.column_names()));
  grades.is_chosen.resize(grades.names.size());
  apply_unassayed(options.unassayed, grades);
  apply_caps(options.caps, domains, grades);
  return grades;
}

Json describe_grades(const Grades& grades, const Composites& made, Result& result) {
  Json all = Json::array();
  for (std::size_t g = 0; g < grades.names.size(); ++g) {
    const std::string& name = grades.names[g];
    const GradeTotals& totals = made.totals[g];
    const std::optional<double> fill = grades.columns[g].unassayed;
    const double length = std::accumulate(made.lengths[g].begin(), made.lengths[g].end(), 0.0);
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
    const auto bounded =
        std::ranges::count_if(made.lower[g], [](double bound) { return !std::isnan(bound); });
    if (bounded > 0) {
      result.say(
          "  {} with core beyond a limit kept as bounds. The grades shown count half of a lower limit, and "
          "an upper limit.",
          counted(bounded, "composite"));
    }
    const bool is_large = share > kMostUnassayed && grades.columns[g].is_assay;
    std::string question;
    const double skipped = fill ? totals.unassayed - totals.filled : 0;
    if (skipped > 1e-9 * totals.unassayed) {
      const double core = totals.assayed + totals.unassayed;
      result.say(
          "  {0:.3g}% of the core was never assayed at all, and is taken as {1}. Another {2:.3g}% was "
          "assayed, but not "
          "for {3}, and is left out; to take that as {1} too, give --unassayed {4}.",
          100 * totals.filled / core, *fill, 100 * skipped / core, name,
          shell_word(name + '=' + number_text(*fill)));
      if (skipped > totals.assayed && totals.filled > totals.assayed) {
        result.warn({fmt::format(
            "{0} was assayed in only {1:.2g}% of the core, so most of its composites are the {2} of core "
            "with no "
            "assay at all. Its assays average {3:.4g}: to use only those, add --unassayed {4}.",
            name, 100 * totals.assayed / core, *fill, kept / totals.assayed, shell_word(name + "=omit"))});
      }
    } else if (share > 0) {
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
                           {"bounded", bounded},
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

}  // namespace krige
