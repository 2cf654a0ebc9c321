#include <libkrige/estimate/prediction.hpp>
#include <libkrige/model/fit.hpp>

int main() {
  using namespace krige;
  const Samples samples{{{2, {0, 0, 100, 0, 0, 100, 100, 100}}}, {1, 2, 3, 4}};
  const Kernel kernel = matern({.sill = 1, .range = {300}}) + nugget({.sill = 0.1});
  const Prediction centre(Posterior(fit(samples, {.kernel = kernel}).model, samples), {{2, {50, 50}}});
  fmt::print("mean {:.3f}, variance {:.3f}\n", centre.mean[0], centre.variance[0]);
}
