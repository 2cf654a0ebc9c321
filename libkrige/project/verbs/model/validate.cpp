#include "libkrige/project/verbs/model/validate.hpp"

#include <cmath>
#include <map>
#include <set>

#include "libkrige/io/columns/column_names.hpp"
#include "libkrige/io/columns/identity.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/project/describe.hpp"
#include "libkrige/project/verbs/model/describe_scores.hpp"
#include "libkrige/project/verbs/model/test_table.hpp"
#include "libkrige/project/verbs/model/validation_scheme.hpp"
#include "libkrige/project/verbs/suite/suite_verbs.hpp"
#include "libkrige/validate/folds.hpp"

namespace krige {
namespace {

std::vector<double> key_of(const Samples& samples, std::size_t i, bool with_value) {
  std::vector<double> key(samples.sites.places[i].begin(), samples.sites.places[i].end());
  if (with_value) key.push_back(samples.values[i]);
  return key;
}

// Another model may have other rows, so its samples take the fold of their place.
Folds same_folds(const Validated& first, const Samples& samples) {
  std::map<std::vector<double>, int> by_place;
  for (std::size_t i = 0; i < first.folds.size(); ++i)
    by_place[key_of(first.samples, i, false)] = first.folds[i];
  Folds folds;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    folds.push_back(by_place.try_emplace(key_of(samples, i, false), kNeverTested).first->second);
  }
  return folds;
}

// Scores compare only over the same samples.
void keep_shared_outcomes(std::vector<Validated>& all) {
  std::map<std::vector<double>, std::set<std::size_t>> predicted_by;
  for (std::size_t m = 0; m < all.size(); ++m) {
    for (std::size_t i = 0; i < all[m].samples.size(); ++i) {
      if (!std::isnan(all[m].outcomes.mean[i])) predicted_by[key_of(all[m].samples, i, true)].insert(m);
    }
  }
  for (Validated& each : all) {
    for (std::size_t i = 0; i < each.samples.size(); ++i) {
      if (predicted_by[key_of(each.samples, i, true)].size() < all.size()) each.outcomes.mean[i] = kNoNumber;
    }
  }
}

void describe_domain_scores(const Validated& run, const OpenModel& model, Result& result) {
  Json all = Json::array();
  const std::vector<Component> components = model.record.components();
  for (std::size_t d = 0; d < components.size(); ++d) {
    const Scores scores = score(run.outcomes, components[d].rows_of(run.samples.sites));
    const std::string& name = model.record.parts[d].domain;
    all.push(Json::object({{"domain", name},
                           {"count", scores.count},
                           {"rmse", scores.rmse},
                           {"mae", scores.mae},
                           {"crps", scores.crps},
                           {"interval_score", scores.interval_score},
                           {"coverage", scores.coverage},
                           {"bias", scores.bias}}));
    result.say("Domain {}: {}", name,
               scores.count == 0 ? "not tested, for want of other samples."
                                 : fmt::format("{}, RMSE {}, bias {}, {:.0f}% within the 95% interval.",
                                               counted(scores.count, "sample"), rounded(scores.rmse),
                                               rounded(scores.bias, 2), 100 * scores.coverage));
  }
  result.json.set("domains", all);
}

std::vector<std::string> rivals_of(const Store& store, const OpenModel& model,
                                   const std::vector<std::string>& wanted) {
  std::vector<std::string> names;
  const bool takes_all = wanted == std::vector<std::string>{"all"};
  std::vector<StoredModel> models = takes_all ? list_models(store) : std::vector<StoredModel>();
  for (std::size_t i = 0; i < wanted.size() && !takes_all; ++i)
    models.push_back(find_model(store, wanted[i]));
  for (const StoredModel& other : models) {
    const bool matches = other.query.value == model.loaded.query.value &&
                         other.query.formula == model.loaded.query.formula &&
                         other.query.layer == model.loaded.layer.name;
    if (!matches && !takes_all) {
      throw Error("model '{}' is not of column '{}' in layer '{}', so its scores cannot be compared",
                  other.name, model.loaded.query.value, model.loaded.layer.name);
    }
    if (matches && other.name != model.name && !find_name(names, other.name)) names.push_back(other.name);
  }
  return names;
}

PointTable residual_table(const Validated& run, const Frame& frame, bool has_folds) {
  const Outcomes& seen = run.outcomes;
  std::vector<Index> rows = all_rows(seen.mean.size());
  std::erase_if(rows, [&](Index i) { return std::isnan(seen.mean[i]); });
  PointTable table{frame, pick(run.samples.sites.places, rows)};
  Field ids{.name = "row", .is_integer = true};
  Field folds{.name = "fold", .is_integer = true};
  Field residuals{"residual"};
  for (const Index i : rows) {
    ids.numbers.push_back(static_cast<double>(run.samples.id(i)));
    folds.numbers.push_back(run.folds[i] + 1);
    residuals.numbers.push_back(seen.observed[i] - seen.mean[i]);
  }
  table.fields = {ids,
                  {"observed", pick(seen.observed, rows)},
                  {"mean", pick(seen.mean, rows)},
                  {"variance", pick(seen.variance, rows)},
                  {"lower", pick(seen.lower, rows)},
                  {"upper", pick(seen.upper, rows)},
                  residuals,
                  {"standardised", pick(seen.standardised, rows)}};
  if (has_folds) table.fields.push_back(folds);
  return table;
}

}  // namespace

std::vector<Field> own_names(const Store& store, const OpenModel& model, const std::optional<Targets>& table,
                             std::span<const double> ids) {
  std::vector<Field> fields;
  if (table) {
    for (const std::string& name : naming_columns(table->names())) {
      const Field all = table->column(name);
      Field& field = fields.emplace_back(Field{name});
      for (const double id : ids) field.texts.push_back(all.label(static_cast<std::size_t>(id) - 1));
    }
    return fields;
  }
  const Layer& layer = model.loaded.layer;
  for (const std::string& name : naming_columns(layer.column_names())) {
    const bool is_depth = is_depth_name(name);
    Field& field = fields.emplace_back(Field{name});
    Statement cell = store.database().query(fmt::format("SELECT {} FROM {} WHERE _rowid_ = ?",
                                                        layer.column(name).cell_sql(), sql_name(layer.name)));
    for (const double id : ids) {
      cell.bind(1, static_cast<std::int64_t>(id));
      while (cell.step()) {
        if (is_depth) {
          field.numbers.push_back(cell[0].is_number() ? cell[0].number() : kNoNumber);
        } else {
          field.texts.push_back(cell[0].is_number() ? number_text(cell[0].number()) : cell[0].text());
        }
      }
    }
  }
  return fields;
}

Outcomes validate_samples(std::span<const Component> components, const Samples& samples, bool has_holes,
                          const ValidationOptions& options, Result& result) {
  const Scheme scheme(samples, options);
  const Validated run{"model", samples, scheme.folds, cross_validate(components, samples, scheme, options)};
  describe_scheme(scheme, options, has_holes, result);
  describe_scores({run}, &scheme, result);
  return run.outcomes;
}

Result validate_model(Job& job, const ValidateOptions& options) {
  if (is_suite(job.store(), options.model)) return validate_suite(job, options);
  Result result;
  validate_model(job, options, OpenModel(job, options.model, result), result);
  return result;
}

Validated validate_model(Job& job, const ValidateOptions& options, const OpenModel& model, Result& result) {
  const ValidationOptions asked = validation_options(options, model.record.request, job.context());
  std::optional<Targets> table;
  if (!options.against.empty()) table.emplace(job.input(options.against), options.points, model.frame());
  if (!options.out.empty()) check_points_format(options.out, model.frame());
  const std::filesystem::path draft = options.out.empty() ? options.out : job.output(options.out, "validate");
  if (options.stores_residuals) job.claim_layer("residuals_" + model.name, LayerKind::residuals, "validate");
  std::optional<Scheme> scheme;
  std::vector<Validated> all;
  const auto add = [&](const OpenModel& each, Result& said) {
    Validated run{each.name,
                  table ? unseen_samples(*table, each, said) : samples_to_split(each.samples, options)};
    if (!table && !scheme) scheme.emplace(run.samples, asked);
    run.folds = !all.empty() ? same_folds(all.front(), run.samples)
                : scheme     ? scheme->folds
                             : random_folds(OrderedSamples(run.samples), Scheme::kDefaultFolds, asked.seed);
    if (scheme) {
      Scheme own = all.empty() || !scheme->is_closed_form ? *scheme : Scheme(run.samples, asked);
      own.folds = run.folds;
      ValidationOptions leaving = validation_options(options, each.record.request, job.context());
      leaving.knows_domains = each.record.columns.domain_map != nullptr;
      run.outcomes = cross_validate(each.record.components(), run.samples, own, leaving);
    } else {
      run.outcomes = test_against(each.mixture(), run.samples);
    }
    each.warn_of_jitter(said);
    all.push_back(std::move(run));
  };
  add(model, result);
  const Job::Subject first = job.subject();
  for (const std::string& name : rivals_of(job.store(), model, options.compare)) {
    Result aside;
    add(OpenModel(job, {name, {}, options.model.exact}, aside), aside);
    result.warn(aside.warnings);
  }
  job.return_to(first);
  if (all.size() > 1) keep_shared_outcomes(all);

  const bool has_folds = scheme && !scheme->is_closed_form;
  if (scheme) {
    describe_scheme(*scheme, asked, !model.samples.groups.empty(), result);
  } else {
    result.json.set("method", "against").set("refitted", false);
    result.say("Tested on {}. The parameters were not refitted.", options.against.string());
  }
  describe_scores(all, scheme ? &*scheme : nullptr, result);
  if (model.has_domains()) describe_domain_scores(all.front(), model, result);
  if (table) {
    result.warn(table->warnings);
    describe_test_places(all.front().samples.sites.places, model, result);
  }
  if (!options.stores_residuals) return std::move(all.front());
  PointTable residuals = residual_table(all.front(), model.frame(), has_folds);
  std::ranges::move(own_names(job.store(), model, table, residuals.fields[0].numbers),
                    std::back_inserter(residuals.fields));
  if (!draft.empty()) write_points(draft, residuals);
  result.json.set("residuals", Json());
  if (!job.store().is_writable()) return std::move(all.front());
  const Layer layer =
      job.output_layer("residuals_" + model.name, LayerKind::residuals, residuals, "validate");
  result.json.set("residuals", layer.name);
  result.say("The residuals are in layer '{}'{}.", layer.name,
             draft.empty() ? "" : ", and in " + options.out.string());
  return std::move(all.front());
}

}  // namespace krige
