#include "libkrige/kernel/expression.hpp"
#include "libkrige/project/model_record.hpp"
#include "tools/krige/model_flags.hpp"

namespace krige::cli {
namespace {

template <typename Choice>
void add_word_flag(Verb& verb, const std::string& flag, const std::vector<std::string>& words,
                   std::optional<Choice>& choice, const std::string& help) {
  std::string usage = flag;
  for (const std::string& word : words) usage += (usage == flag ? ' ' : '|') + word;
  auto& text = verb.make<std::string>();
  verb.choice(usage, text, help).then([&text, &choice, words] {
    choice = static_cast<Choice>(position_of(text, words));
  });
}

void add_measurement_flags(Verb& verb, FitRequest& request) {
  ModelColumns& columns = request.columns;
  verb.group("Other columns");
  verb.repeated("--drift COL[=RASTER]", request.drifts,
                "The mean follows this column. A map needs the raster, which also serves if there is no such "
                "column. May be repeated");
  add_word_flag(verb, "--drift-form", kDriftFormNames, request.options.bends_drifts,
                "Curved drifts may bend, may be classes, and are shrunk if they add little. Default: linear "
                "with --kernel");
  verb.option("--offset-by COL", columns.offset_by,
              "Fit a level for each survey or batch, and predict at their average");
  verb.option("--reference NAME", columns.reference, "Predict at the level of this one instead");
  verb.option("--shared-by COL", columns.shared_by,
              "Samples of one line or batch may share an error; or none. Default: found by name, or holes, "
              "or lines in the layout");
  verb.option("--error COL", columns.error, "Each sample's standard deviation, in the data's units");
  verb.option("--lower COL", request.query.lower,
              "The least that a row with no value can be, such as a hole's total depth");
  verb.option("--upper COL", request.query.upper, "The most that it can be, such as a detection limit");
  verb.option("--domain COL[=FILE]", columns.domain,
              "Fit a part for each domain, with hard boundaries between them. With FILE[:LAYER], COL is an "
              "attribute of its polygons");
  verb.option("--faults FILE[:LAYER]", request.faults,
              "Lines that nothing is smoothed across: faults or coastlines");
  add_no_core_flag(verb, columns.no_core);
  verb.option("--hole COL", columns.hole,
              "Samples of one hole are left out together. Default in 3D: found by name");
  verb.group("Slopes (a row may have them with or without a value)");
  verb.option("--gradient DX,DY[,DZ]", columns.slopes.gradient, "The value's slope along each coordinate");
  verb.option("--slope COL", columns.slopes.slope, "Its slope along --direction");
  verb.option("--direction COL[,COL...]", columns.slopes.direction,
              "An azimuth in degrees, or a vector's parts");
  verb.option("--dip COL", columns.slopes.dip,
              "Degrees below horizontal, where the value is a surface's height");
  verb.option("--dip-direction COL", columns.slopes.dip_direction, "Degrees clockwise from grid north");
  verb.option("--slope-error SD", columns.slopes.error,
              "The standard deviation of each slope; 1 degree of dip is about 0.02");
}

}  // namespace

void add_fit_flags(Verb& verb, FitRequest& request) {
  FitOptions& options = request.options;
  verb.option("--value COL", request.query.value,
              "The column to model; a list, A,B,C; or a formula, ratio=Cu/Zn")
      .required();

  verb.option("--name NAME", request.name, "The model's name. Default: the column's");
  verb.group("Model (without --kernel, what is left out is chosen from the data)");
  auto& kernel = verb.make<std::string>();
  verb.option("--kernel EXPR", kernel,
              "Such as \"matern(nu=1.5, anisotropic) + nugget()\". A number fixes a parameter")
      .then([&kernel, &options] { options.kernel = parse_kernel(kernel); });
  add_word_flag(verb, "--trend", kTrendNames, options.trend_degree, "With --kernel the default is constant");
  verb.option("--mean M", options.mean, "A known mean, in the data's units: simple kriging");
  add_word_flag(verb, "--transform", kTransformNames, options.transform, "With --kernel the default is none");
  verb.option("--lambda L", options.lambda, "Of boxcox, from 0 to 1. Default: fitted");
  verb.option("--shift S", options.shift,
              "Added before log or boxcox. Default: 0 unless some values are zero");
  verb.option("--floor F", options.floor,
              "The least that the ground can be. A sample on it is a bound. Default without --kernel: 0 if "
              "no value is negative");
  verb.option("--ceiling C", options.ceiling,
              "The most that it can be. Default without --kernel: 100 for percentages, or the upper of only "
              "two values");
  add_word_flag(verb, "--wild", kWildNames, options.restricts_wild,
                "Whether a value far beyond its neighbours counts only in the ground nearest to it. Default: "
                "keep with --kernel or --faults");
  add_word_flag(verb, "--likelihood", kLikelihoodNames, options.likelihood,
                "Default: ml with --kernel, else reml");
  verb.toggle("--priors", verb.make<bool>(),
              "Weak priors, which steady a fit to few samples. The default without --kernel")
      .then([&options] { options.priors = true; });
  verb.toggle("--no-priors", verb.make<bool>(), "Plain likelihood. The default with --kernel")
      .then([&options] { options.priors = false; });
  add_word_flag(verb, "--method", kMethodNames, options.method,
                "Default: exact for few samples, else vecchia");
  verb.option("--neighbours N", options.neighbours, "Of vecchia. Default: 30");
  add_word_flag(verb, "--mixed-units", {"no", "yes"}, request.mixed_units,
                "Whether the coordinates are settings, each with its own scale. Default: yes for --coords "
                "with no CRS, unless they are named as x and y");
  verb.group("Co-kriging");
  verb.option("--with B,C", request.with,
              "Other variables that say something of the value. One in another layer is LAYER.COL");
  verb.toggle("--joint", request.joint,
              "Fit the columns of --value A,B,C together, so that their realisations are joint");
  verb.option("--total T", request.total, "They are parts of a whole, and keep this sum");
  verb.option("--coregionalisation FILE", request.coregionalisation,
              "JSON that fixes a matrix for each term of --kernel");
  add_measurement_flags(verb, request);
  add_sample_flags(verb, request.query);
}

Verb fit_verb() {
  Verb verb("fit", "Fit a model to a column, and store it", "krige fit site.gpkg --value zinc");
  auto& request = verb.make<FitRequest>();
  verb.is_shared = true;
  verb.on_project(Access::write, [&request](Job& job) { return fit_model(job, request); });
  add_fit_flags(verb, request);
  return verb;
}

}  // namespace krige::cli
