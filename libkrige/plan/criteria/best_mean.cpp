#include "libkrige/plan/criterion.hpp"

namespace krige::criteria {

/// A believed value moves no mean, so only the spacing keeps these holes apart.
Criterion best_mean() {
  const auto score = [](const Outlook& outlook) {
    std::vector<double> means = outlook.ground.mean;
    std::vector<double> variances = outlook.ground.variance;
    for (std::size_t i = 0; i < means.size(); ++i) variances[i] += outlook.ground.nugget[i];
    outlook.transform.to_data_moments(means, variances);
    for (double& mean : means) mean *= outlook.goal.sign();
    return means;
  };
  return {.name = "mean",
          .aliases = "best-mean",
          .question = "Where is the best value expected?",
          .meaning = "the expected value",
          .reason = "The best expected value left: {mean:.4g} ± {sd:.4g}",
          .score = score,
          .is_grade = true,
          .apart = 0.25};
}

}  // namespace krige::criteria
