#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <map>
#include <set>

#include "libkrige/core/error.hpp"
#include "libkrige/kernel/expression.hpp"

namespace krige {
namespace {

/// sum = product {"+" product};  product = atom {"*" atom};  atom = "(" sum ")" | name "(" arguments ")".
class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text) {}

  Kernel whole() {
    Kernel kernel = sum(0);
    if (skip_spaces() < text_.size()) fail(at_, "expected + or * here");
    return kernel;
  }

 private:
  [[noreturn]] void fail(std::size_t where, std::string_view problem) const {
    constexpr std::size_t kShown = 100;  // Characters either side.
    const std::size_t from = where > kShown ? where - kShown : 0;
    throw UsageError("In the kernel, at character {}: {}.\n  {}\n  {:>{}}", where + 1, problem,
                     text_.substr(from, where - from + kShown), "^", where - from + 1);
  }

  std::size_t skip_spaces() {
    while (at_ < text_.size() && std::isspace(static_cast<unsigned char>(text_[at_])) != 0) ++at_;
    return at_;
  }

  bool accept(char symbol) {
    const bool found = skip_spaces() < text_.size() && text_[at_] == symbol;
    at_ += found ? 1 : 0;
    return found;
  }

  void expect(char symbol, std::string_view wanted) {
    if (!accept(symbol)) fail(at_, fmt::format("expected {} here", wanted));
  }

  std::string word() {
    std::string letters;
    for (skip_spaces(); at_ < text_.size(); ++at_) {
      const auto letter = static_cast<unsigned char>(text_[at_]);
      if (std::isalnum(letter) == 0 && letter != '_') break;
      letters += static_cast<char>(std::tolower(letter));
    }
    return letters;
  }

  std::optional<double> optional_number() {
    skip_spaces();
    double value = 0;
    const auto [end, status] = std::from_chars(text_.data() + at_, text_.data() + text_.size(), value);
    if (status == std::errc::invalid_argument) return std::nullopt;
    if (status != std::errc() || !std::isfinite(value)) fail(at_, "this number is out of range");
    at_ = static_cast<std::size_t>(end - text_.data());
    if (accept('/')) {  // As in nu=3/2.
      const std::size_t where = skip_spaces();
      int divisor = 0;
      at_ = static_cast<std::size_t>(
          std::from_chars(text_.data() + at_, text_.data() + text_.size(), divisor).ptr - text_.data());
      if (divisor <= 0) fail(where, "expected a positive whole number here");
      value /= divisor;
    }
    return value;
  }

  double number() {
    const std::optional<double> value = optional_number();
    if (!value) fail(at_, "expected a number here");
    return *value;
  }

  Parameter parameter() {
    if (!accept('?')) return number();
    const std::optional<double> start = optional_number();
    return fitted(start, accept('~') ? number() : 0);
  }

  template <typename Item>
  std::vector<Item> list(Item (Parser::*item)()) {
    const bool bracketed = accept('[');
    std::vector<Item> items{(this->*item)()};
    while (bracketed && accept(',')) items.push_back((this->*item)());
    if (bracketed) expect(']', "a comma or ]");
    return items;
  }

  void argument(Arguments& given, std::set<std::string>& seen) {
    const std::map<std::string, Parameter*> singles{{"sill", &given.sill},     {"azimuth", &given.azimuth},
                                                    {"plunge", &given.plunge}, {"roll", &given.roll},
                                                    {"nu", &given.nu},         {"gamma", &given.gamma},
                                                    {"alpha", &given.alpha},   {"degree", &given.degree}};
    const std::size_t where = skip_spaces();
    const std::string name = word();
    if (!seen.insert(name).second) fail(where, fmt::format("{} is given twice", name));
    if (name == "anisotropic") {
      given.anisotropic = true;
      return;
    }
    if (!singles.contains(name) && name != "length" && name != "range" && name != "origin" &&
        name != "local") {
      fail(where,
           "expected a parameter's name here, as in sill=1: sill, range, length, anisotropic, azimuth, "
           "plunge, "
           "roll, nu, gamma, alpha, degree, origin or local");
    }
    expect('=', "=");
    if (name == "origin") {
      given.origin = list(&Parser::number);
    } else if (name == "local") {
      given.local = number();
    } else if (singles.contains(name)) {
      *singles.at(name) = parameter();
    } else {
      (name == "range" ? given.range : given.length) = list(&Parser::parameter);
    }
  }

  Kernel factor() {
    const std::size_t where = skip_spaces();
    const std::optional<Shape> shape = shape_named(word());
    if (!shape) {
      std::vector<std::string_view> names;
      for (const ShapeInfo& known : all_shapes()) names.push_back(known.name);
      fail(where, fmt::format("expected a kernel's name here: {}", fmt::join(names, ", ")));
    }
    if (++factors_ > kMostKernelFactors)
      fail(where, fmt::format("a kernel has {} terms at most", kMostKernelFactors));
    Arguments given;
    if (accept('(') && !accept(')')) {
      std::set<std::string> seen;
      do {
        argument(given, seen);
      } while (accept(','));
      expect(')', "a comma or )");
    }
    try {
      return make_kernel(*shape, given);
    } catch (const UsageError& error) {
      fail(where, error.what());
    }
  }

  Kernel atom(std::size_t depth) {
    if (!accept('(')) return factor();
    if (depth == kMostKernelNesting)
      fail(at_ - 1, fmt::format("brackets nest {} deep at most", kMostKernelNesting));
    Kernel kernel = sum(depth + 1);
    expect(')', "+, * or )");
    return kernel;
  }

  Kernel product(std::size_t depth) {
    Kernel kernel = atom(depth);
    while (accept('*')) kernel = std::move(kernel) * atom(depth);
    return kernel;
  }

  Kernel sum(std::size_t depth) {
    Kernel kernel = product(depth);
    while (accept('+')) kernel = std::move(kernel) + product(depth);
    return kernel;
  }

  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t factors_ = 0;
};

}  // namespace

Kernel parse_kernel(std::string_view expression) { return Parser(expression).whole(); }

}  // namespace krige
