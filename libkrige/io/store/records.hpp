#pragma once

#include <optional>
#include <string>
#include <vector>

#include "libkrige/io/store/samples.hpp"

/// What a project remembers besides its layers. The store fills in each `made`, a time in UTC.
namespace krige {

struct StoredModel {
  std::string name;
  SampleQuery query;
  std::string definition;   ///< JSON that the store does not look into.
  std::string fingerprint;  ///< Of the samples that it was fitted on.
  std::string command = {}, made = {};
  bool predates_bounds = false;  ///< It was fitted by a version that took every sample as exact.
};

/// Replaces a model of the same name, and becomes the default.
void put_model(Store& store, const StoredModel& model);
/// The one last fitted comes last.
std::vector<StoredModel> list_models(const Store& store);
/// By name or, with no name, the one last fitted.
StoredModel find_model(const Store& store, const std::string& name = {});

/// Changes whenever a model's answers could: with its definition, or with the samples that it is used on.
std::string basis_of(const StoredModel& model, const LoadedSamples& samples);

struct StoredOutput {
  bool is_layer = false;
  std::string name;  ///< A layer, or a stored path.
  std::string verb;
  std::string model = {}, basis = {};  ///< Empty if no model was used.
  std::string content = {};            ///< The fingerprint of a file or layer. Older layers have none.
  std::string command = {}, made = {};
};

void put_output(Store& store, const StoredOutput& output);
void forget_output(Store& store, const StoredOutput& output);
std::vector<StoredOutput> list_outputs(const Store& store);
std::optional<StoredOutput> find_layer_output(const Store& store, const std::string& layer);

struct StoredImport {
  std::string layer, path, fingerprint;
  std::size_t rows = 0;
  std::string command = {}, made = {};
};

void put_import(Store& store, const StoredImport& import);
std::vector<StoredImport> list_imports(const Store& store);

/// The settings behind something that a verb made: the holes, a layer of composites, or a layout of blocks.
struct StoredRecord {
  std::string kind, name;
  std::string definition;  ///< JSON that the store does not look into.
  std::string command = {}, made = {};
};

/// Replaces one of the same kind and name.
void put_record(Store& store, const StoredRecord& record);
/// The one last put comes last.
std::vector<StoredRecord> list_records(const Store& store, std::string_view kind);
/// By name or, with no name, the one last put.
std::optional<StoredRecord> find_record(const Store& store, std::string_view kind,
                                        const std::string& name = {});

}  // namespace krige
