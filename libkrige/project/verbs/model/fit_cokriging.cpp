#include "libkrige/project/verbs/model/fit_cokriging.hpp"

#include <cmath>
#include <fstream>

#include "libkrige/io/text.hpp"
#include "libkrige/project/describe.hpp"
#include "libkrige/project/variables.hpp"
#include "libkrige/project/verbs/model/describe_fit.hpp"
#include "libkrige/project/verbs/suite/suite_verbs.hpp"

namespace krige {
namespace {

/// Rows may be lists of their own. The file may be what `fit --json` printed.
std::vector<CrossMatrix> read_cross_matrices(const std::filesystem::path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  try {
    const Json whole = Json::parse(text.str());
    std::vector<CrossMatrix> matrices;
    for (const Json& matrix :
         (whole["coregionalisation"].is_null() ? whole : whole["coregionalisation"])["matrices"].items()) {
      matrices.emplace_back();
      for (const Json& row : matrix.items())
        std::ranges::copy(row.numbers(), std::back_inserter(matrices.back()));
    }
    if (!matrices.empty()) return matrices;
  } catch (const Error& /*unreadable*/) {  // NOLINT(bugprone-empty-catch): the message below says more.
  }
  throw Error(
      R"({} must hold a matrix for each term of --kernel, as in {{"matrices": [[[1, 0.5], [0.5, 2]], [[0.1, 0], [0, 0.2]]]}})",
      file.string());
}

void describe_matrices(const Model& model, const std::vector<std::string>& names, Json& json,
                       Result& result) {
  const std::size_t size = names.size();
  const auto own = static_cast<std::size_t>(model.trend.variable.value_or(0));
  const std::vector<CrossMatrix> matrices = cross_matrices(model.kernel);
  Json all = Json::array();
  for (const CrossMatrix& matrix : matrices) {
    Json rows = Json::array();
    for (std::size_t v = 0; v < size; ++v)
      rows.push(std::vector(&matrix[v * size], &matrix[v * size] + size));
    all.push(rows);
  }
  std::vector<std::string> transforms;
  result.say("Correlations with {}, after each variable's transform, in each term of the kernel in turn:",
             names[own]);
  for (std::size_t v = 0; v < size; ++v) {
    transforms.emplace_back(name_of(model.co.transforms[v].kind));
    std::string line;
    for (const CrossMatrix& matrix : matrices)
      line +=
          fmt::format(" {:6.2f}", matrix[own * size + v] /
                                      std::sqrt(matrix[own * (size + 1)] * matrix[v * (size + 1)] + 1e-300));
    if (v != own) result.say("  {:<20}{}   (transform: {})", names[v], line, transforms.back());
  }
  json.set("matrices", all).set("transforms", transforms);
}

}  // namespace

std::optional<FitRequest> first_of_joint(const Store& store, const FitRequest& request) {
  if (!request.joint && (request.total || (request.with.empty() && !request.coregionalisation.empty())))
    throw UsageError("--total goes with --joint, and --coregionalisation with --joint or --with");
  if ((request.joint || !request.with.empty()) && !request.columns.domain.empty())
    throw UsageError("co-kriging cannot go with --domain. Fit each domain by itself, with --where");
  if (!request.joint || !request.with.empty()) return std::nullopt;
  FitRequest first = request;
  first.with = listed_values(store, request.query);
  if (first.with.size() < 2 || !request.name.empty())
    throw UsageError(
        "--joint takes several columns, as in --value Fe,SiO2, and each model takes its column's name");
  first.query.value = first.with.front();
  first.with.erase(first.with.begin());
  return first;
}

void describe_cokriging(const CokrigingFit& found, std::size_t which, const CokrigingOptions& options,
                        const Frame& frame, Result& result) {
  const Fit& own = found.fits[which];
  describe_fit(own, options.fit, frame, result);
  Json json = Json::object({{"variables", options.names},
                            {"used", own.model.co.size() > 0},
                            {"error_ratio", found.error_ratio},
                            {"joint", options.is_joint},
                            {"total", options.total}});
  if (own.model.co.size() > 0) describe_matrices(own.model, options.names, json, result);
  if (found.error_ratio && own.model.co.size() > 0) {
    result.say("Co-kriging was chosen: its left-out errors were {:.0f}% lower than those of {} alone.",
               100 * (1 - *found.error_ratio), options.names[0]);
  } else if (found.error_ratio) {
    result.warn(
        {fmt::format("The other variables are not used: with them, left-out errors were {:.1f}% higher. To "
                     "co-krige all the same, give --kernel or --joint.",
                     100 * (*found.error_ratio - 1))});
  }
  result.json.set("coregionalisation", json);
}

void fit_and_describe_cokriging(Job& job, const FitRequest& request, const std::string& name,
                                const LoadedSamples& loaded, const Samples& samples, ModelRecord record,
                                Result& result) {
  CokrigingOptions options{.fit = record.request,
                           .names = {loaded.query.value},
                           .is_joint = request.joint,
                           .total = request.total};
  if (!request.coregionalisation.empty())
    options.matrices = read_cross_matrices(job.input(request.coregionalisation));
  std::vector<VariableColumn>& variables =
      record.columns.variables = {{loaded.layer.name, loaded.query.value, loaded.fingerprint}};
  std::vector<Samples> each{samples};
  for (const std::string& text : request.with) {
    VariableColumn variable = find_variable(job.store(), loaded.layer, text);
    if (std::ranges::any_of(variables, [&](const VariableColumn& other) {
          return other.layer == variable.layer && other.value == variable.value;
        }))
      throw UsageError("'{}' is among the variables twice", text);
    if (request.joint && variable.layer != loaded.layer.name)
      throw UsageError("--joint takes columns of one layer. For '{}', use --with", text);
    each.push_back(load_variable(job, variable, loaded, record.columns, result));
    options.names.push_back(variable.layer == loaded.layer.name ? variable.value : text);
    variables.push_back(variable);
  }
  const CokrigingFit found = fit_cokriging(each, options);
  if (found.fits[0].model.co.size() == 0) variables.clear();
  // The first comes last, and so is the default.
  for (std::size_t v = found.fits.size(); v-- > 0;) {
    SampleQuery query = loaded.query;
    query.value = options.names[v];
    record.parts = {{"", found.fits[v].model}};
    job.save_model(v == 0 ? name : query.value, v == 0 ? loaded : load_samples(job.store(), query),
                   to_json(record).dump());
    Result other;
    Result& said = v == 0 ? result : other;
    describe_cokriging(found, v, options, loaded.layer.frame, said);
    said.json.set("flags", Json::array());
    job.keep_finding("fit", said);
  }
  if (request.joint)
    result.say("Stored a model for each of {}. With one seed, their realisations are joint.",
               listed(options.names));
}

}  // namespace krige
