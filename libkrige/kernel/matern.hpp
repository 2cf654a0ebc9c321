#pragma once

namespace krige {

/// The Matérn correlation of any smoothness, one value at a time, as a function of the squared distance in
/// units of the length (Rasmussen and Williams 2006, equation 4.14).
class Matern {
 public:
  explicit Matern(double nu);
  double operator()(double s) const;

 private:
  double nu_;
  double scale_;
};

}  // namespace krige
