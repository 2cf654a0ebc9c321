#pragma once

#include <exception>
#include <list>

#include "libkrige/project/verbs/map/map_grid.hpp"

namespace krige {

/// Whether --model lists several.
bool is_suite(const Store& store, const ModelChoice& choice);

/// What each element of a suite said, and which failed.
class SuiteResults {
 public:
  /// A suite's work is not shared among processes, so this dismisses the followers.
  explicit SuiteResults(Job& job);

  /// Does one element's work. If that throws an Error, its outputs are dropped and the element is named.
  bool attempt(const std::string& name, const std::function<void()>& work);
  void add(const std::string& name, const Result& member);
  /// Throws the first element's error if none succeeded.
  void require_some(bool has_some) const;
  /// With `models`, their `members`, and those that `failed`.
  [[nodiscard]] Result finish() const;

  Result shared;  ///< What is said of them all.

 private:
  Job& job_;
  std::vector<std::string> names_, failures_;
  Json members_ = Json::array(), failed_ = Json::array();
  Result said_;
  std::exception_ptr first_failure_;
};

/// Several stored models, open together.
class Suite {
 public:
  struct Member {
    Member(Job& job, const ModelChoice& choice) : model(job, choice, result), subject(job.subject()) {}

    Result result;
    OpenModel model;
    Job::Subject subject;
    std::string stem;       ///< Its name, as that of a file can hold it.
    GridOptions grid = {};  ///< After `share_grid`.
  };

  Suite(Job& job, const ModelChoice& choice);
  Suite(Job& job, ModelChoice choice, const std::vector<std::string>& names);

  /// Members whose work fails leave the suite. Afterwards the job's subject is the first member.
  void for_each(const std::function<void(Member&)>& work);
  /// Gives each member the one grid that covers them all, and a footprint that is made once for like samples.
  void share_grid(const GridOptions& options);
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] std::vector<Samples> samples() const;
  /// With each member's result.
  Result finish();

  SuiteResults results;
  std::list<Member> members;

 private:
  Job& job_;
};

/// Calls `work` for each item below `count`, and gives what each threw as an Error. With enough items each
/// has a thread to itself, which leaves none idle during the serial parts of another.
std::vector<std::exception_ptr> each_on_a_thread(std::size_t count, const Progress& progress,
                                                 std::string_view stage,
                                                 const std::function<void(std::size_t)>& work);

/// out.tif gives out_NAME.tif.
std::filesystem::path file_beside(const std::filesystem::path& out, const std::string& name);

}  // namespace krige
