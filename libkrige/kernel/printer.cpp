#include <fmt/format.h>
#include <fmt/ranges.h>

#include "libkrige/kernel/expression.hpp"

namespace krige {
namespace {

std::string print(double number) { return fmt::format("{}", number); }

std::string print(const Parameter& parameter) {
  std::string text = parameter.fixed ? "" : "?";
  if (parameter.value) text += print(*parameter.value);
  if (parameter.prior_factor != 0) text += "~" + print(parameter.prior_factor);
  return text;
}

template <typename Item>
std::string print(const std::vector<Item>& items) {
  std::vector<std::string> texts;
  texts.reserve(items.size());
  for (const Item& item : items) texts.push_back(print(item));
  return items.size() == 1 ? texts[0] : fmt::format("[{}]", fmt::join(texts, ","));
}

std::string print(const Factor& factor) {
  std::vector<std::string> arguments;
  const auto add = [&](std::string_view name, const Parameter& parameter) {
    if (parameter.stated) arguments.push_back(fmt::format("{}={}", name, print(parameter)));
  };
  add(info(factor.shape).exponent.name, factor.exponent);
  add("sill", factor.sill);
  if (!factor.scales.empty()) {
    arguments.push_back((factor.by_range ? "range=" : "length=") + print(factor.scales));
  }
  add("azimuth", factor.angles[0]);
  add("plunge", factor.angles[1]);
  add("roll", factor.angles[2]);
  if (factor.anisotropic) arguments.emplace_back("anisotropic");
  if (!factor.origin.empty()) arguments.push_back("origin=" + print(factor.origin));
  if (factor.local > 0) arguments.push_back("local=" + print(factor.local));
  return fmt::format("{}({})", info(factor.shape).name, fmt::join(arguments, ", "));
}

}  // namespace

std::string to_string(const Kernel& kernel) {
  if (kernel.kind == Kernel::Kind::kFactor) return print(kernel.factor);
  std::vector<std::string> parts;
  for (const Kernel& part : kernel.parts) {
    const std::string text = to_string(part);
    parts.push_back(part.kind == Kernel::Kind::kSum ? "(" + text + ")" : text);
  }
  return fmt::format("{}", fmt::join(parts, kernel.kind == Kernel::Kind::kSum ? " + " : " * "));
}

}  // namespace krige
