#pragma once

#include <string>
#include <vector>

#include "libkrige/io/json.hpp"
#include "libkrige/model/fit_options.hpp"
#include "libkrige/project/measurements.hpp"

namespace krige {

/// The model of one domain.
struct ModelPart {
  std::string domain;  ///< Empty for a model that has no domains.
  Model model;
};

/// What a project stores of a model, besides the query for its samples.
struct ModelRecord {
  ModelColumns columns;
  FitOptions request;  ///< What was asked of `fit`, so that validation can ask the same of fewer samples.
  std::vector<ModelPart> parts;
};

/// Nothing is lost either way.
Json to_json(const Model& model);
Model model_from(const Json& json);
Json to_json(const ModelRecord& record);
ModelRecord record_from(const Json& json);

/// The words that flags and records use, in the order of each enumeration or degree.
inline const std::vector<std::string> kTrendNames{"constant", "linear", "quadratic"};
inline const std::vector<std::string> kMethodNames{"exact", "vecchia"};
inline const std::vector<std::string> kLikelihoodNames{"ml", "reml"};

template <typename Choice>
const std::string& word_for(Choice choice, const std::vector<std::string>& words) {
  return words.at(static_cast<std::size_t>(choice));
}

/// The position of a word among `words`. Refuses any other.
std::size_t position_of(const std::string& word, const std::vector<std::string>& words);

}  // namespace krige
