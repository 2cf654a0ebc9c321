#include "libkrige/project/verbs/map/quantities.hpp"

#include <cmath>

#include "libkrige/io/columns/lab_value.hpp"
#include "libkrige/io/text.hpp"

namespace krige {
namespace {

Quantity parse_quantity(const std::string& given) {
  using Kind = Quantity::Kind;
  const std::string word = lower(given);
  if (word == "mean") return {Kind::mean, word};
  if (word == "variance") return {Kind::variance, word};
  if (word == "sd") return {Kind::sd, word};
  if (word == "median") return {Kind::quantile, word, 0.5};
  if (word == "model-sd") return {Kind::model_sd, word};
  if (word == "distance") return {Kind::distance, word};
  if (word.starts_with("above:") || word.starts_with("below:")) {
    const double cutoff = plain_number(word.substr(6));
    if (!std::isnan(cutoff))
      return {word[0] == 'a' ? Kind::above : Kind::below, word.substr(0, 5) + '_' + word.substr(6), cutoff};
  }
  if (word.starts_with('p')) {
    const double percent = plain_number(word.substr(1));
    if (percent > 0 && percent < 100) return {Kind::quantile, word, percent / 100};
  }
  throw UsageError(
      "--also cannot be '{}'. It takes sd, median, a percentile such as p10 or p97.5, above:CUTOFF, "
      "below:CUTOFF, model-sd and distance",
      given);
}

}  // namespace

std::vector<Quantity> quantities_for(const std::vector<std::string>& also) {
  std::vector<Quantity> all{parse_quantity("mean"), parse_quantity("variance")};
  for (const std::string& word : also) {
    const Quantity quantity = parse_quantity(word);
    if (std::ranges::find(all, quantity.name, &Quantity::name) == all.end()) all.push_back(quantity);
  }
  return all;
}

std::vector<double> Quantity::at(const Sites& sites, const Prediction& prediction,
                                 const Footprint* footprint) const {
  switch (kind) {
    case Kind::mean:
      return prediction.mean;
    case Kind::quantile:
      return prediction.quantile(number);
    case Kind::above:
      return prediction.chance_above(number);
    case Kind::below:
      return prediction.chance_below(number);
    case Kind::model_sd:
      return prediction.model_sd();
    case Kind::distance:
      return footprint->distances(sites.places);
    case Kind::variance:
      return prediction.variance;
    case Kind::sd:
      break;
  }
  std::vector<double> deviations = prediction.variance;
  for (double& deviation : deviations) deviation = std::sqrt(deviation);
  return deviations;
}

std::string Quantity::description(const std::string& value) const {
  switch (kind) {
    case Kind::mean:
      return "Mean of " + value;
    case Kind::variance:
      return "Variance of " + value;
    case Kind::sd:
      return "Standard deviation of " + value;
    case Kind::quantile:
      return fmt::format("Percentile {:g} of {}", 100 * number, value);
    case Kind::above:
      return fmt::format("Chance that {} is above {}", value, number_text(number));
    case Kind::below:
      return fmt::format("Chance that {} is below {}", value, number_text(number));
    case Kind::model_sd:
      return fmt::format("Standard deviation of the ground's {}, in the model's units", value);
    case Kind::distance:
      break;
  }
  return "Distance to the nearest sample of " + value;
}

Palette Quantity::palette() const {
  if (kind == Kind::mean || kind == Kind::quantile) return Palette::value;
  return is_chance() ? Palette::chance : Palette::uncertainty;
}

std::string Quantity::unit(const std::string& of_values, const std::string& of_distances,
                           const Transform& transform) const {
  if (kind == Kind::distance) return of_distances;
  if (is_chance() || (kind == Kind::model_sd && transform.kind != Transform::Kind::kNone)) return {};
  return kind == Kind::variance && !of_values.empty() ? '(' + of_values + ")^2" : of_values;
}

Columns quantities_at(const Mixture& mixture, const Sites& sites, std::span<const Quantity> quantities,
                      const Footprint* footprint) {
  const Prediction prediction(mixture, sites);
  Columns columns;
  for (const Quantity& quantity : quantities) {
    std::vector<double>& column = columns.emplace_back(quantity.at(sites, prediction, footprint));
    for (std::size_t i = 0; i < sites.domains.size(); ++i) column[i] = sites.domains[i] < 0 ? NAN : column[i];
  }
  return columns;
}

}  // namespace krige
