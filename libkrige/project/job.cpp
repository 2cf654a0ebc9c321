#include "libkrige/project/job.hpp"

#include <sqlite3.h>

#include <algorithm>

#include "libkrige/core/error.hpp"
#include "libkrige/io/fingerprint.hpp"
#include "libkrige/io/store/layer_edits.hpp"
#include "libkrige/io/store/styles.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/project/describe.hpp"
#include "libkrige/project/findings.hpp"

namespace krige {

namespace {

struct Dismissed {};

}  // namespace

Result Job::run(const std::filesystem::path& project, Access access, const Context& context,
                const std::function<Result(Job&)>& work) {
  Team& team = *context.team;
  if (!team.is_leader()) {
    team.exchange({});  // The leader now has the project locked, so all read the same rows.
    try {
      Job job(project, Access::read, context);
      work(job);
    } catch (const Dismissed&) {
      team.disband();
      return {};
    }
    throw std::logic_error("a shared verb did not dismiss its followers");
  }
  Job job(project, access, context);
  team.exchange({});
  Result result = work(job);
  team.disband();  // Nothing is committed unless every process got to its end.
  job.commit(result);
  return result;
}

void Job::dismiss_followers() const {
  if (!context_.team->is_leader()) throw Dismissed();
}

Job::Job(const std::filesystem::path& project, Access access, const Context& context)
    : context_(context), outputs_(context.overwrite) {
  std::error_code unreachable;
  if (access == Access::create && !std::filesystem::exists(project, unreachable)) {
    if (lower(project.extension().string()) != ".gpkg") {
      throw UsageError("the project comes first after the verb, and its name ends in .gpkg, unlike {}",
                       project.string());
    }
    store_.emplace(project, access, outputs_.stage(project, Outputs::Kind::new_project));
    return;
  }
  store_.emplace(project, access);
  outputs_.protect(project);
  for (const StoredImport& import : list_imports(*store_)) outputs_.protect(store_->real_path(import.path));
}

std::filesystem::path Job::input(const std::filesystem::path& file) {
  outputs_.protect(file);
  std::error_code absent;
  if (!std::filesystem::equivalent(file, store_->database().file(), absent)) return file;
  // When GDAL closed the project, the system would drop this process's locks on it, SQLite's too.
  std::filesystem::path copy =
      outputs_.hidden_folder(std::filesystem::temp_directory_path()) / file.filename();
  store_->database().copy_to(copy);
  return copy;
}

std::filesystem::path Job::output(const std::filesystem::path& target, const std::string& verb) {
  if (!context_.team->is_leader()) return {};
  const std::string name = store_->stored_path(target);
  for (const Pending& pending : pending_) {
    if (!pending.record.is_layer && pending.record.name == name && pending.record.verb == verb)
      return pending.draft;
  }
  // Not inside the braces below: g++ 12 destroys a nested aggregate twice if a later member throws.
  std::filesystem::path draft = outputs_.stage(target);
  pending_.push_back({{false, name, verb}, draft});
  return draft;
}

void Job::claim_layer(const std::string& name, LayerKind kind, const std::string& verb) {
  if (!store_->is_writable() || find_name(claimed_layers_, name)) return;
  const Database& database = store_->database();
  check_layer_name(database, name, kind);
  claimed_layers_.push_back(name);
  if (!database.has_table(name)) return;
  // Planned and drilled holes both have traces. In older projects the latter have no record.
  const std::optional<StoredOutput> earlier = find_layer_output(*store_, name);
  const std::string maker = earlier ? earlier->verb : "import-holes";
  if (kind == LayerKind::traces && maker != verb) {
    throw Error(
        "{} already has a layer '{}' from {}, which {} never replaces. Give the plan another --name, or "
        "rename that layer",
        database.name(), name, maker, verb);
  }
  if (context_.overwrite) return;
  if (verb == "recommend") {
    throw Error(
        "{} already has a plan in layer '{}'. Give this one another --name, or add --overwrite to replace it",
        database.name(), name);
  }
  if (layer_was_edited(*store_, name)) {
    throw Error(
        "layer '{}' of {} has been edited, and would be made anew. Rename it in a GIS to keep the edits, "
        "or add --overwrite to replace it",
        name, database.name());
  }
}

Layer Job::output_layer(const std::string& name, LayerKind kind, const PointTable& table,
                        const std::string& verb) {
  claim_layer(name, kind, verb);
  Layer layer = write_layer(*store_, name, kind, table);
  pending_.push_back({{true, name, verb}, {}});
  return layer;
}

void Job::replace_earlier(const std::filesystem::path& folder, const std::string& verb) {
  if (context_.overwrite) replaced_.push_back({folder, verb});
}

void Job::save_model(const std::string& name, const LoadedSamples& samples, const std::string& definition) {
  dismiss_followers();
  const StoredModel model{name, samples.query, definition, samples.fingerprint, context_.command};
  put_model(*store_, model);
  if (samples.query.formula.empty())
    style::put(store_->database(), samples.layer.name,
               style::graded(samples.query.value, colour_scale(samples.values, Palette::value)));
  keep_drift_fingerprints(*store_, model);
  subject_ = {name, standing_of(*store_, model, samples).basis};
}

ModelInUse Job::use_model(StoredModel model, Result& result, ModelUse use) {
  if (!use.layer.empty()) model.query.layer = use.layer;
  ModelInUse used{std::move(model), {}};
  used.samples = load_samples(*store_, used.model.query);
  subject_.model = used.model.name;
  const Standing standing = standing_of(*store_, used.model, used.samples, use.rasters);
  subject_.basis = standing.basis;
  result.json.set("model", subject_.model);
  result.say("Model '{}' of column '{}' in layer '{}', with {}.", subject_.model, used.samples.query.value,
             used.samples.layer.name, counted(used.samples.ids.size(), "sample"));
  describe_samples(used.samples, result);
  if (was_fitted_without_bounds(used.model, used.samples)) {
    result.warn({fmt::format(
        "Model '{}' was fitted before values at a limit, floor or ceiling were bounds; a refit is due.",
        subject_.model)});
  } else if (use.layer.empty() && used.model.fingerprint != used.samples.fingerprint) {
    result.warn(
        {fmt::format("Layer '{}' has changed since model '{}' was fitted{}. Its current rows are used with "
                     "the stored parameters; a refit is due.",
                     used.samples.layer.name, subject_.model,
                     used.model.query.rules.are_first
                         ? ", or has cells such as 'ND<5' that the version which fitted it read otherwise"
                         : "")});
  }
  for (const std::string& raster : standing.changed_rasters) {
    result.warn({fmt::format("{} has changed since model '{}' was fitted on it; a refit is due.", raster,
                             subject_.model)});
  }
  warn_of_edited_holes(*store_, used.samples, result);
  subject_.use = std::move(use);
  return used;
}

void Job::keep_finding(const std::string& verb, const Result& result) {
  if (store_->is_writable())
    put_finding(*store_,
                {verb, subject_.model, result, subject_.basis, context_.command, lower(subject_.use.domain)});
}

void Job::keep_finding(const std::string& verb, const std::string& layer, const Result& result,
                       const std::string& source) {
  put_finding(*store_, {verb, layer, result, "", context_.command, source});
}

void Job::for_one_model(const std::function<void()>& work) {
  const std::size_t outputs = pending_.size();
  const std::size_t folders = replaced_.size();
  const Database& database = store_->database();
  database.run("SAVEPOINT one_model");
  try {
    work();
  } catch (const Error& error) {
    // SQLite ends the whole transaction after some failures, such as a full disk.
    if (sqlite3_get_autocommit(database.handle()) != 0) throw std::runtime_error(error.what());
    database.run_script("ROLLBACK TO one_model; RELEASE one_model");
    for (const Pending& pending : std::span(pending_).subspan(outputs)) {
      if (!pending.record.is_layer) outputs_.withdraw(pending.draft);
    }
    pending_.resize(outputs);
    replaced_.resize(folders);
    throw;
  }
  database.run("RELEASE one_model");
  for (Pending& pending : std::span(pending_).subspan(outputs)) pending.subject = subject_;
  for (Replaced& replaced : std::span(replaced_).subspan(folders)) replaced.basis = subject_.basis;
}

void Job::remove_superseded(const std::filesystem::path& folder, const std::string& verb,
                            const std::string& basis, Result& result) {
  for (const StoredOutput& earlier : list_outputs(*store_)) {
    const std::filesystem::path file = store_->real_path(earlier.name);
    const auto is_rewritten = [&](const Pending& pending) {
      return pending.record.name == earlier.name && std::filesystem::exists(pending.draft);
    };
    std::error_code absent;
    if (earlier.is_layer || earlier.verb != verb || earlier.basis == basis ||
        !std::filesystem::equivalent(file.parent_path(), folder, absent) ||
        std::ranges::any_of(pending_, is_rewritten) || fingerprint_of_file(file) != earlier.content) {
      continue;
    }
    outputs_.discard(file);
    if (store_->is_writable()) forget_output(*store_, earlier);
    result.say("Removed {}, which came from an earlier model.", (folder / file.filename()).string());
  }
}

void Job::commit(Result& result) {
  for (const auto& [folder, verb, basis] : replaced_)
    remove_superseded(folder, verb, basis.value_or(subject_.basis), result);
  for (auto& [record, draft, own] : pending_) {
    const Subject& subject = own ? *own : subject_;
    if (!store_->is_writable()) {
      result.warn({"The project is read-only, so it keeps no record of these outputs."});
    } else if (record.is_layer || std::filesystem::exists(draft)) {
      const std::string content = record.is_layer ? fingerprint_of_layer(store_->database(), record.name)
                                                  : fingerprint_of_file(draft);
      put_output(*store_, {record.is_layer, record.name, record.verb, subject.model, subject.basis, content,
                           context_.command});
      keep_use(*store_, subject.basis, subject.use);
    }
  }
  report(context_.progress, "Saving", 1);  // The last chance to cancel.
  outputs_.publish([&] {
    if (!store_->commit()) {
      result.warn({fmt::format(
          "The changes are safe in {0}-wal. Close the GIS that is reading {0} before you copy it.",
          store_->database().name())});
    }
    store_.reset();
  });
}

}  // namespace krige
