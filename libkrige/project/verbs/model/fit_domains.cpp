#include "libkrige/project/verbs/model/fit_domains.hpp"

#include "libkrige/core/statistics.hpp"
#include "libkrige/domain/domain_fits.hpp"
#include "libkrige/io/columns/no_core.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/kernel/expression.hpp"
#include "libkrige/project/describe.hpp"
#include "libkrige/project/verbs/model/describe_fit.hpp"

namespace krige {
namespace {

// Those with samples, the largest first.
std::vector<std::string> domains_by_size(const Labels& labels, const std::string& column,
                                         std::span<const Index> no_core) {
  if (labels.names.size() > kMostDomains) {
    throw Error("column '{}' has {}, and the limit for --domain is {}. Choose a column of classes", column,
                counted(labels.names.size(), "distinct value"), kMostDomains);
  }
  std::vector<std::size_t> counts(labels.names.size());
  for (const std::uint32_t code : labels.codes) ++counts[code];
  std::vector<Index> order = all_rows(counts.size());
  std::erase_if(order,
                [&](Index k) { return labels.names[k].empty() || std::ranges::count(no_core, k) > 0; });
  if (order.empty())
    throw Error("no sample with a value has a domain in column '{}'. Choose another --domain", column);
  std::ranges::stable_sort(order, std::greater(), [&](Index k) { return counts[k]; });
  return pick(labels.names, order);
}

}  // namespace

void fit_and_describe_domains(const LoadedSamples& loaded, Samples samples, ModelRecord& record,
                              const std::function<std::vector<std::string>(const ModelPart&)>& flags_for,
                              Result& result) {
  const std::string& column = record.columns.domain;
  const Labels given = domain_labels(loaded, record.columns);
  const std::vector<std::string>& labels = given.names;
  const std::vector<Index> no_core = no_core_among(labels, record.columns.no_core);
  const std::vector<std::string> names = domains_by_size(given, column, no_core);
  assign_domains(samples, loaded, record.columns, names);
  const auto blank = static_cast<std::size_t>(std::ranges::count(samples.sites.domains, -1));
  if (blank > 0 && record.columns.domain_map) {
    result.warn({fmt::format("{} left out, in no polygon of a domain.", counted(blank, "sample"))});
  } else if (blank > 0) {
    result.warn(
        {fmt::format("{} left out, with no domain in column '{}'.{}", counted(blank, "sample"), column,
                     no_core.empty() ? ""
                                     : fmt::format(" Lost core and voids are none: {} (--no-core).",
                                                   listed(pick(labels, no_core), 12)))});
  }

  const DomainFits found = fit_domains(samples, record.request, names);
  const Fit& donor = found.donor;
  const std::string donor_name =
      found.donor_domain ? "domain " + names[*found.donor_domain] : "all samples together";
  Result whole{result.json, {}, {}};
  describe_fit(donor, record.request, loaded.layer.frame, whole);
  result.json = whole.json;

  Json all = Json::array();
  double log_likelihood = found.donor_domain ? 0 : donor.log_likelihood;
  bool converged = donor.converged;
  for (std::size_t c = 0; c < found.fits.size(); ++c) {
    const auto& [model, d, variable] = found.components[c];
    const std::optional<Fit>& fitted = found.fits[c];
    const Samples own = samples.subset(found.components[c].rows_of(samples.sites));
    record.parts.push_back({names[d], model});
    Result part;
    part.json.set("domain", names[d])
        .set("samples", own.size())
        .set("borrowed", !fitted)
        .set("flags", flags_for(record.parts.back()));
    part.say("\nDomain {}: {}, with a mean of {}.", names[d], counted(own.size(), "sample"),
             rounded(mean_of(own.values)));
    if (fitted) {
      describe_fit(*fitted, record.request, loaded.layer.frame, part);
      log_likelihood += fitted->log_likelihood;
      converged = converged && fitted->converged;
    } else {
      part.json.set("kernel", to_string(model.kernel))
          .set("description", model_in_words(model))
          .set("transform", name_of(model.transform.kind));
      part.say("Borrowed: {}.", model_in_words(model));
      const bool is_constant = own.size() > 1 && std::ranges::min(own.values) == std::ranges::max(own.values);
      part.warn({is_constant
                     ? fmt::format("All its samples are {}, and so its estimates are too.", own.values[0])
                     : fmt::format("It has under {} samples or {} holes, so it takes the ranges of {}. Its "
                                   "estimates use only its own samples.",
                                   kFewestDomainSamples, kFewestDomainHoles, donor_name)});
    }
    result.text += part.text;
    for (const std::string& warning : part.warnings)
      result.warn({fmt::format("Domain {}: {}", names[d], warning)});
    all.push(part.json);
  }
  result.json.set("samples", samples.size() - blank)
      .set("log_likelihood", log_likelihood)
      .set("converged", converged)
      .set("flags", all.items().front()["flags"])
      .set("domain", column)
      .set("without_domain", blank)
      .set("domains", all);
  result.say("\nBoundaries are hard: an estimate uses only the samples of its own domain.");
}

}  // namespace krige
