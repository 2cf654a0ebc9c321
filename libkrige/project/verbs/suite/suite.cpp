#include "libkrige/project/verbs/suite/suite.hpp"

#include <atomic>
#include <thread>

#include "libkrige/core/parallel.hpp"
#include "libkrige/io/columns/value_formula.hpp"
#include "libkrige/io/text.hpp"

namespace krige {
namespace {

std::vector<std::string> listed_models(const Store& store, const ModelChoice& choice) {
  if (choice.model.find(',') == std::string::npos) return {choice.model};
  std::vector<std::string> known;
  for (const StoredModel& model : list_models(store)) known.push_back(model.name);
  return split_names(choice.model, known);
}

std::string file_stem_for(std::string name) {
  const auto is_unsafe = [](char c) {
    return (c >= 0 && c < ' ') || std::string_view("/\\:*?\"<>|").find(c) != std::string_view::npos;
  };
  std::ranges::replace_if(name, is_unsafe, '_');
  return name.starts_with('.') ? '_' + name : name;
}

/// At the finer resolution. Grids that are alike stay as they are.
Grid covering_grid(const Grid& a, const Grid& b, bool keeps_edges) {
  const Extent p = a.extent();
  const Extent q = b.extent();
  if (a.cell_width != a.cell_height) return a;
  if (keeps_edges) return a.cell_width <= b.cell_width ? a : b;
  const double resolution = std::min(a.cell_width, b.cell_width);
  const Extent both{std::min(p.xmin, q.xmin), std::min(p.ymin, q.ymin), std::max(p.xmax, q.xmax),
                    std::max(p.ymax, q.ymax)};
  return make_grid(snapped(both.padded(-1e-6 * resolution), resolution), resolution);
}

}  // namespace

bool is_suite(const Store& store, const ModelChoice& choice) {
  return listed_models(store, choice).size() > 1;
}

SuiteResults::SuiteResults(Job& job) : job_(job) {
  job.dismiss_followers();
  job.context().team->disband();
}

bool SuiteResults::attempt(const std::string& name, const std::function<void()>& work) {
  try {
    job_.for_one_model(work);
    return true;
  } catch (const Error& error) {
    if (!first_failure_) first_failure_ = std::current_exception();
    failed_.push(Json::object({{"name", name}, {"error", error.what()}}));
    failures_.push_back(fmt::format("{} failed, and is left out: {}", name, error.what()));
    return false;
  }
}

void SuiteResults::add(const std::string& name, const Result& member) {
  names_.push_back(name);
  members_.push(member.full_json());
  said_.text += member.text + '\n';
  for (const std::string& warning : member.warnings)
    said_.warn({warning.starts_with(name + ':') ? warning : fmt::format("{}: {}", name, warning)});
}

void SuiteResults::require_some(bool has_some) const {
  if (!has_some) std::rethrow_exception(first_failure_);
}

Result SuiteResults::finish() const {
  Result result{shared.json, said_.text + shared.text, said_.warnings};
  result.json.set("models", names_).set("members", members_).set("failed", failed_);
  result.warn(shared.warnings);
  result.warn(failures_);
  return result;
}

Suite::Suite(Job& job, const ModelChoice& choice) : Suite(job, choice, listed_models(job.store(), choice)) {}

Suite::Suite(Job& job, ModelChoice choice, const std::vector<std::string>& names) : results(job), job_(job) {
  std::vector<std::string> stems;
  for (const std::string& name : names) {
    choice.model = name;
    results.attempt(name, [&] { members.emplace_back(job, choice); });
  }
  for_each([&](Member& member) {
    const OpenModel& first = members.front().model;
    const Frame& frame = member.model.frame();
    if (frame.dims() != first.frame().dims() || !same_crs(frame.working, first.frame().working))
      throw Error("its samples are in other coordinates than those of '{}'", first.name);
    member.stem = stems.emplace_back(unused_name(stems, file_stem_for(member.model.name)));
  });
}

void Suite::for_each(const std::function<void(Member&)>& work) {
  for (auto member = members.begin(); member != members.end();) {
    job_.return_to(member->subject);
    member = results.attempt(member->model.name, [&] { work(*member); }) ? std::next(member)
                                                                         : members.erase(member);
  }
  results.require_some(!members.empty());
  job_.return_to(members.front().subject);
}

void Suite::share_grid(const GridOptions& options) {
  std::optional<Grid> common;
  std::vector<const Member*> distinct;
  for_each([&](Member& member) {
    const OpenModel& model = member.model;
    for (const Member* other : distinct) {
      if (other->model.samples.sites.places.coordinates != model.samples.sites.places.coordinates) continue;
      member.grid = other->grid;
      return;
    }
    member.grid = options;
    member.grid.footprint = std::make_shared<const Footprint>(model.footprint(options.max_distance));
    const Grid own = MapGrid(job_, member.grid, model).grid();
    common = common ? covering_grid(*common, own, !options.extent.empty() || !options.like.empty()) : own;
    distinct.push_back(&member);
  });
  for (Member& member : members) member.grid.cells = common;
}

std::vector<std::string> Suite::names() const {
  std::vector<std::string> all;
  for (const Member& member : members) all.push_back(member.model.name);
  return all;
}

std::vector<Samples> Suite::samples() const {
  std::vector<Samples> all;
  for (const Member& member : members) all.push_back(member.model.samples);
  return all;
}

Result Suite::finish() {
  for (const Member& member : members) results.add(member.model.name, member.result);
  return results.finish();
}

std::vector<std::exception_ptr> each_on_a_thread(std::size_t count, const Progress& progress,
                                                 std::string_view stage,
                                                 const std::function<void(std::size_t)>& work) {
  std::vector<std::exception_ptr> failures(count);
  std::atomic<std::size_t> started = 0;
  const std::thread::id caller = std::this_thread::get_id();
  const auto attempt = [&](std::size_t k) {
    const double done = static_cast<double>(started++) / static_cast<double>(count);
    if (std::this_thread::get_id() == caller) report(progress, stage, done);
    try {
      work(k);
    } catch (const Error&) {
      failures[k] = std::current_exception();
    }
  };
  if (count >= static_cast<std::size_t>(thread_count())) {
    parallel_for(count, attempt);
  } else {
    for (std::size_t k = 0; k < count; ++k) attempt(k);
  }
  return failures;
}

std::filesystem::path file_beside(const std::filesystem::path& out, const std::string& name) {
  return out.parent_path() /
         fmt::format("{}_{}{}", out.stem().string(), file_stem_for(name), out.extension().string());
}

}  // namespace krige
