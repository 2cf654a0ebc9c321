#pragma once

#include "libkrige/project/model_record.hpp"

/// Mapped domains and faults. A model keeps their shapes, so it does not need their files again.
namespace krige {

/// If `columns.domain` is COL=FILE, reads the polygons and leaves the COL.
void read_mapped_domains(Job& job, const Layer& layer, ModelColumns& columns, Result& result);

/// Refuses polygons that hold no sample, and names the domains that have none.
void describe_mapped_domains(const LoadedSamples& loaded, const ModelColumns& columns, Result& result);

/// Reads FILE or FILE:LAYER into the record's request.
void read_faults(Job& job, const std::string& given, const Frame& frame, const Points& samples,
                 ModelRecord& record, Result& result);

/// As a flag would name it.
std::string flag_text(const Store& store, const MappedFile& file);

/// To and from a record's JSON. Without boundaries nothing is added. Reading comes after the parts.
void write_boundaries(const ModelRecord& record, Json& json);
void read_boundaries(const Json& json, ModelRecord& record);

/// Stored paths of a model's files that are no longer as they were at its fit.
struct BoundaryChanges {
  std::vector<std::string> changed, gone;
};
BoundaryChanges boundary_changes(const Store& store, const Json& record);

}  // namespace krige
