#include "libkrige/project/variables.hpp"

#include "libkrige/cokriging/cokriging.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/project/describe.hpp"

namespace krige {

VariableColumn find_variable(const Store& store, const Layer& layer, const std::string& text) {
  if (find_name(layer.column_names(), text)) return {layer.name, layer.column(text).name};
  for (const Layer& other : list_layers(store)) {
    if (!lower(text).starts_with(lower(other.name) + '.')) continue;
    if (other.frame.dims() != layer.frame.dims() || !same_crs(other.frame.working, layer.frame.working))
      throw Error("layers '{}' and '{}' have different coordinates. Import both with one --to-crs",
                  layer.name, other.name);
    return {other.name, other.column(text.substr(other.name.size() + 1)).name};
  }
  return {layer.name, text};
}

Samples load_variable(Job& job, VariableColumn& variable, const LoadedSamples& own,
                      const ModelColumns& columns, Result& result) {
  const Layer layer = find_layer(job.store(), variable.layer);
  const bool is_beside = layer.name == own.layer.name;
  SampleQuery query{layer.name, variable.value, is_beside ? own.query.where : "", own.query.rules};
  const ModelColumns read{.hole = is_beside ? columns.hole : hole_column(layer)};
  read.add_to(query, layer.frame.dims());
  const LoadedSamples loaded = load_samples(job.store(), query);
  if (loaded.ids.empty())
    throw Error("no sample of layer '{}' has a number for '{}'", layer.name, variable.value);
  variable.fingerprint = loaded.fingerprint;
  result.say("With '{}' of layer '{}', from {}.", loaded.query.value, layer.name,
             counted(loaded.ids.size(), "sample"));
  result.say_each(loaded.notes);
  result.warn(loaded.warnings);
  Samples samples = to_samples(job, loaded, read, result);
  if (read.hole.empty() || columns.hole.empty()) {
    samples.groups.clear();
    return samples;
  }
  // A hole of one name is one hole. The others come after all that the model's own samples can have.
  const Labels& holes = labels_of(loaded, read.hole);
  const std::vector<int> known = positions_among(holes.names, labels_of(own, columns.hole).names);
  for (std::size_t i = 0; i < samples.size(); ++i)
    samples.groups[i] = known[holes.codes[i]] >= 0 ? known[holes.codes[i]]
                                                   : samples.groups[i] + 2 * static_cast<int>(own.ids.size());
  return samples;
}

void attach_other_variables(Job& job, const LoadedSamples& own, const Samples& samples, ModelRecord& record,
                            Result& result) {
  Model& model = record.parts.front().model;
  if (model.co.size() == 0) return;
  if (record.columns.variables.size() != model.co.size())
    throw Error("the stored model is damaged. Fit it again");
  const auto position = static_cast<std::size_t>(model.trend.variable.value_or(0));
  std::vector<Samples> each;
  for (const VariableColumn& fitted : record.columns.variables) {
    VariableColumn now = fitted;
    each.push_back(each.size() == position ? samples : load_variable(job, now, own, record.columns, result));
    if (now.fingerprint != fitted.fingerprint)
      result.warn({fmt::format(
          "The samples of '{}' have changed since the model was fitted with them, so a refit is due.",
          fitted.value)});
  }
  model.co.transforms[position] = model.transform;
  model = model_of_variable(model, stack_variables(each), position);
}

}  // namespace krige
