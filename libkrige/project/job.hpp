#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "libkrige/core/progress.hpp"
#include "libkrige/core/team.hpp"
#include "libkrige/io/outputs.hpp"
#include "libkrige/io/store/records.hpp"
#include "libkrige/project/result.hpp"
#include "libkrige/project/staleness.hpp"

namespace krige {

/// What every verb is told besides its own options.
struct Context {
  std::string command;  ///< Stored with whatever is made, so that the work can be repeated.
  bool overwrite = false;
  std::uint64_t seed = 1;
  Progress progress = {};
  /// Only for a verb that shares its work: all of the team run it, and see `Job::dismiss_followers`.
  Team* team = &Team::alone();
};

/// A stored model with its layer's current rows.
struct ModelInUse {
  StoredModel model;
  LoadedSamples samples;
};

/// One command's work on one project: a transaction and the files that go with it. Verbs take a Job, so
/// several can share one. Each output is recorded with the model last saved or used.
class Job {
 public:
  /// Calls `work`, then commits and publishes. If anything throws, the project and all files stay as they
  /// were.
  static Result run(const std::filesystem::path& project, Access access, const Context& context,
                    const std::function<Result(Job&)>& work);

  Store& store() { return *store_; }
  [[nodiscard]] const Context& context() const { return context_; }

  /// Ends the verb on every process but the leader. Call it after the last shared loop. Until then the others
  /// have the project open only to read, and `output` gives them an empty path.
  void dismiss_followers() const;

  /// Declares a file that is read, so that no output can replace it, and returns the path to read: its
  /// own or, for the project itself, that of a copy.
  std::filesystem::path input(const std::filesystem::path& file);

  /// Declares a file that `verb` makes, and returns the path to write it to. Call it before the work, since
  /// it refuses an existing file or an unwritable folder. A second call for the same target gives the same
  /// path, so `run` can claim its steps' files at the start.
  std::filesystem::path output(const std::filesystem::path& target, const std::string& verb);

  /// Declares a layer that `verb` makes. Call it before the work, since without --overwrite it refuses to
  /// replace a plan, or a layer that the user has edited. One of another kind or verb is never replaced.
  void claim_layer(const std::string& name, LayerKind kind, const std::string& verb);

  /// Claims a result layer, such as a plan, and writes it.
  Layer output_layer(const std::string& name, LayerKind kind, const PointTable& table,
                     const std::string& verb);

  /// With --overwrite: removes what `verb` wrote in `folder` from another model or other samples, unless this
  /// job writes it anew or the user has changed it.
  void replace_earlier(const std::filesystem::path& folder, const std::string& verb);

  /// Stores a model as the default. `definition` is JSON.
  void save_model(const std::string& name, const LoadedSamples& samples, const std::string& definition);

  /// Loads a model's samples. Puts `model`, `layer` and `value` in the
  /// result's JSON, says which they are and which rules applied, and warns if a refit is due.
  ModelInUse use_model(StoredModel model, Result& result, ModelUse use = {});

  /// Keeps what a verb said of the model in use, for the report.
  void keep_finding(const std::string& verb, const Result& result);
  /// The same for a verb that made a layer, perhaps from one `source` of several.
  void keep_finding(const std::string& verb, const std::string& layer, const Result& result,
                    const std::string& source = {});

  /// Does the work for one model of several. What it declares is recorded with the model that it leaves in
  /// use. If it throws, its files and its changes to the project are dropped.
  void for_one_model(const std::function<void()>& work);

  /// What outputs and findings are recorded with: the model last saved or used.
  struct Subject {
    std::string model, basis;  ///< The basis is as `standing_of` gives it.
    ModelUse use = {};
  };
  [[nodiscard]] const Subject& subject() const { return subject_; }
  void return_to(Subject earlier) { subject_ = std::move(earlier); }

 private:
  Job(const std::filesystem::path& project, Access access, const Context& context);
  void remove_superseded(const std::filesystem::path& folder, const std::string& verb,
                         const std::string& basis, Result& result);
  void commit(Result& result);

  struct Pending {
    StoredOutput record;
    std::filesystem::path draft;
    std::optional<Subject> subject = {};  ///< By default the job's last.
  };
  struct Replaced {
    std::filesystem::path folder;
    std::string verb;
    std::optional<std::string> basis = {};
  };
  const Context& context_;
  Outputs outputs_;  // Before the store, which may live in one of its folders.
  std::optional<Store> store_;
  std::vector<Pending> pending_;
  std::vector<std::string> claimed_layers_;
  std::vector<Replaced> replaced_;
  Subject subject_;
};

}  // namespace krige
