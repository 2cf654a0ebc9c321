#include "libkrige/project/verbs/model/validation_scheme.hpp"

#include <charconv>
#include "libkrige/io/text.hpp"

namespace krige {

ValidationOptions validation_options(const ValidateOptions& flags, const FitOptions& request,
                                     const Context& context) {
  const bool has_folds = !flags.folds.empty() || flags.spatial;
  if ((has_folds && flags.holdout) ||
      ((has_folds || flags.holdout || flags.refit) && !flags.against.empty())) {
    throw UsageError(
        "give one of --folds (with or without --spatial), --holdout and --against; --refit goes with the "
        "first two");
  }
  ValidationOptions options{.spatial = flags.spatial,
                            .holdout = flags.holdout,
                            .exact = flags.model.exact,
                            .mixed_units = request.mixed_units,
                            .seed = context.seed,
                            .progress = context.progress};
  if (flags.refit) options.refit = request;
  options.by_group = is_among(lower(flags.folds), "loo hole");
  if (const std::string& text = flags.folds; !text.empty() && !options.by_group) {
    const auto [end, error] =
        std::from_chars(text.data(), text.data() + text.size(), options.folds.emplace());
    if (error != std::errc() || end != text.data() + text.size())
      throw UsageError("--folds takes loo, hole or a number from 2 to {}, not '{}'", Scheme::kMostFolds,
                       text);
  }
  options.check();
  return options;
}

Samples samples_to_split(Samples samples, const ValidateOptions& flags) {
  if (lower(flags.folds) == "loo") samples.groups.clear();
  if (lower(flags.folds) == "hole" && samples.groups.empty())
    throw Error("the model knows no holes. Fit it with --hole COLUMN, or use --folds loo");
  return samples;
}

void describe_scheme(const Scheme& scheme, const ValidationOptions& options, bool has_holes, Result& result) {
  const std::string unit = scheme.has_holes ? "hole" : "place";
  std::string name = scheme.has_holes ? "hole" : "loo";
  std::string sentence = fmt::format("Left out each of {} in turn.", counted(scheme.groups, unit));
  if (!scheme.buffers.empty()) {
    name = "buffered";
    sentence = fmt::format(
        "Left out each of {} in turn, with the samples up to {} from it, so as to be as far from data as a "
        "map's cells.",
        counted(scheme.groups, unit), rounded(std::ranges::max(scheme.buffers), 2));
  } else if (options.holdout) {
    name = "holdout";
    sentence = fmt::format("Tested on {:g}% of the {}s, chosen at random.", 100 * *options.holdout, unit);
  } else if (scheme.kind == Scheme::Kind::kSpatialFolds) {
    name = "spatial";
    sentence = fmt::format("Left out each of {} folds, made of blocks of ground.", scheme.count);
  } else if (scheme.kind == Scheme::Kind::kRandomFolds) {
    name = "folds";
    sentence = fmt::format("Left out each of {} folds, made of whole {}s at random.", scheme.count, unit);
  }
  result.json.set("method", name).set("refitted", options.refit.has_value());
  result.say("{} {}", sentence,
             options.refit
                 ? "The model was fitted anew each time."
                 : "The parameters were not refitted, which flatters the model a little (see --refit).");
  if (name == "loo" && has_holes && options.by_group) {
    result.warn(
        {"Each sample was predicted from its neighbours in the same hole, which flatters the model. Use "
         "--folds hole."});
  }
}

}  // namespace krige
