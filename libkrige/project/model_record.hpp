#pragma once

#include <string>
#include <vector>

#include "libkrige/estimate/mixture.hpp"
#include "libkrige/io/json.hpp"
#include "libkrige/model/fit_options.hpp"
#include "libkrige/project/measurements.hpp"

namespace krige {

/// One component of a stored model.
struct ModelPart {
  std::string domain;  ///< Empty for a model that has no domains.
  Model model;
  std::string variable = {};  ///< Its column. Empty for the model's own `value`.
  double weight = 1;          ///< Among the parts of one domain and variable.
};

/// What a project stores of a model, besides the query for its samples.
struct ModelRecord {
  ModelColumns columns;
  FitOptions request;  ///< What was asked of `fit`, so that validation can ask the same of fewer samples.
  std::vector<ModelPart> parts;

  /// Each part's domain is its position. Refuses several variables, and rival parts, which no verb uses.
  [[nodiscard]] std::vector<Component> components() const;
  /// Gives the request and the parts the position of `columns.reference` among the samples' batches.
  void find_reference(const std::vector<std::string>& batches);
};

/// Nothing is lost either way.
Json to_json(const Model& model);
Model model_from(const Json& json);
Json to_json(const ModelRecord& record);
ModelRecord record_from(const Json& json);

/// The words that flags and records use, in the order of each enumeration or degree.
inline const std::vector<std::string> kTrendNames{"constant", "linear", "quadratic"};
inline const std::vector<std::string> kMethodNames{"exact", "vecchia"};
inline const std::vector<std::string> kDriftFormNames{"linear", "curved"};
inline const std::vector<std::string> kWildNames{"keep", "restrict"};
inline const std::vector<std::string> kLikelihoodNames{"ml", "reml"};

template <typename Choice>
const std::string& word_for(Choice choice, const std::vector<std::string>& words) {
  return words.at(static_cast<std::size_t>(choice));
}

/// The position of a word among `words`. Refuses any other.
std::size_t position_of(const std::string& word, const std::vector<std::string>& words);

}  // namespace krige
