#include <cmath>

#include "libkrige/io/text.hpp"
#include "libkrige/project/describe.hpp"
#include "libkrige/project/verbs/blocks/blocks.hpp"

namespace krige {
namespace {

Json check_record(const MeanCheck& check) {
  return Json::object({{"blocks", check.blocks},
                       {"mean", check.estimate},
                       {"declustered_mean", check.declustered},
                       {"difference", check.difference()},
                       {"standard_error", check.error},
                       {"paired_error", check.paired_error}});
}

std::string check_text(const MeanCheck& check) {
  return fmt::format("{} against {} ({:+.1f}%)", rounded(check.estimate), rounded(check.declustered),
                     100 * check.difference());
}

/// Compares the estimates with the declustered samples in parts of the blocks, and says what it finds.
struct MeanChecker {
  const BlockModel& blocks;
  const OpenModel& model;
  const BlockGrades& grades;
  Result& result;
  const Sites& sites = blocks.sites;
  std::vector<double> volumes = blocks.volumes();
  MeanCheck overall = check_of(all_rows(sites.size()));
  std::vector<std::string> departures{};

  // A part rests on a few holes, and is one of dozens that could each differ by chance.
  [[nodiscard]] static bool differs_clearly(const MeanCheck& check) {
    return check.paired_error > 0 && check.differs(4) &&
           std::abs(check.estimate - check.declustered) > 2 * check.error;
  }

  [[nodiscard]] MeanCheck check_of(std::span<const Index> rows) const {
    return check_mean(model.samples, grades, volumes, rows);
  }

  void check_all() {
    result.say("The blocks' mean and that of the declustered samples: {}.", check_text(overall));
    std::vector<Index> near = all_rows(sites.size());
    const double spacing = blocks.footprint.spacing();
    std::erase_if(near, [&](Index i) { return grades.distance[i] > spacing; });
    const MeanCheck drilled = check_of(near);
    result.say("  Within one spacing ({}) of a sample: {}, {}", rounded(spacing),
               counted(near.size(), "block"), check_text(drilled));
    if (overall.differs()) {
      const bool is_fringe = std::abs(drilled.difference()) < std::abs(overall.difference()) / 2;
      result.warn(
          {fmt::format("The blocks' mean is over 5% from the declustered samples', and by more than chance "
                       "explains: {}. {}",
                       check_text(overall),
                       is_fringe ? fmt::format("Most of that is in blocks far from any sample, which tend to "
                                               "the average. Try --max-distance {}.",
                                               rounded(spacing, 2))
                                 : fmt::format("Try a fit with {}caps or --transform none.",
                                               model.has_domains() ? "" : "domains, "))});
    }
    result.json.set("check", check_record(overall).set("doubted", overall.differs()))
        .set("check_near", check_record(drilled));
  }

  void check_domains() {
    Json domains = Json::array();
    for (std::size_t d = 0; model.has_domains() && d < model.record.parts.size(); ++d) {
      const std::vector<Index> rows = model.mixture().rows_of(d, sites);
      if (rows.empty()) continue;
      const MeanCheck check = check_of(rows);
      const std::string& name = model.record.parts[d].domain;
      domains.push(check_record(check).set("domain", name));
      result.say("  {}: {}, {}", name, counted(rows.size(), "block"), check_text(check));
      if (differs_clearly(check))
        departures.push_back(fmt::format("{} ({:+.0f}%)", name, 100 * check.difference()));
    }
    result.json.set("domains", domains);
  }

  void check_swaths(std::size_t axis, Json& swaths) {
    std::string line;
    double width = 0;
    for (const auto& [from, to, members] : swaths_along(blocks, axis)) {
      const MeanCheck check = check_of(members);
      width = to - from;
      swaths.push(
          check_record(check).set("axis", std::string(1, "xyz"[axis])).set("from", from).set("to", to));
      line += std::abs(check.difference()) < 9.99 ? fmt::format(" {:+4.0f}%", 100 * check.difference())
                                                  : "  huge";
      // Smoothing moves a little metal between swaths, and that is no fault.
      const double moved = std::abs(check.estimate - check.declustered) * check.volume / overall.volume;
      if (differs_clearly(check) && 20 * check.volume >= overall.volume && moved > overall.least_difference)
        departures.push_back(
            fmt::format("{} {:.8g} to {:.8g} ({:+.0f}%)", "xyz"[axis], from, to, 100 * check.difference()));
    }
    result.say("  Swaths of {} along {}:{}", rounded(width), "xyz"[axis], line);
  }
};

}  // namespace

bool is_doubted(const Json& check) {
  if (!check["doubted"].is_null()) return check["doubted"].boolean();
  // A result that was stored without a verdict.
  return std::abs(check["difference"].number()) > MeanCheck::kLeastShare;
}

void check_block_means(const BlockModel& blocks, const OpenModel& model, const BlockGrades& grades,
                       Result& result) {
  MeanChecker checker{blocks, model, grades, result};
  checker.check_all();
  checker.check_domains();
  Json swaths = Json::array();
  for (std::size_t axis = 0; axis < blocks.sites.dims(); ++axis) checker.check_swaths(axis, swaths);
  result.json.set("swaths", swaths);
  if (checker.departures.empty()) return;
  result.warn({fmt::format(
      "In these parts the blocks' mean is over 5% from the declustered samples', and by more than "
      "the holes' scatter explains: {}.",
      listed(checker.departures, 8))});
}

}  // namespace krige
