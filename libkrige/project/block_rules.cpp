// A layout of blocks is stored as the rules that make it.
#include <algorithm>

#include "libkrige/io/text.hpp"
#include "libkrige/project/block_model.hpp"

namespace krige {

void store_block_rules(Job& job, const std::string& name, const BlockRules& rules, const Json& layout) {
  Store& store = job.store();
  const Json record =
      Json::object({{"size", rules.size},
                    {"extent", rules.extent},
                    {"origin", rules.origin},
                    {"rotate", rules.rotate},
                    {"onto", rules.onto.empty() ? "" : store.stored_path(rules.onto)},
                    {"topo", is_topography_file(rules.topo) ? store.stored_path(rules.topo) : rules.topo},
                    {"discretise", rules.discretise},
                    {"max_distance", rules.max_distance},
                    {"layout", layout}});
  put_record(store, {"blocks", name, record.dump(), job.context().command});
}

BlockRules find_block_rules(const Store& store, const std::string& name, Result& result) {
  const auto stored = find_record(store, "blocks", name);
  if (!stored) {
    std::vector<std::string> names;
    for (const StoredRecord& other : list_records(store, "blocks")) names.push_back(other.name);
    if (!names.empty())
      throw Error("{} has no blocks '{}'. It has: {}", store.database().name(), name, listed(names));
    throw Error("{0} has no blocks yet. Make some with: krige blocks {0} --size DX,DY,DZ --out blocks.csv",
                store.database().name());
  }
  result.json.set("blocks", stored->name);
  result.say("Blocks '{}'.", stored->name);
  const Json record = Json::parse(stored->definition);
  BlockRules rules{record["size"].numbers(),  record["extent"].numbers(), record["origin"].numbers(),
                   record["rotate"].number(), record["onto"].text(),      record["topo"].text()};
  if (!rules.onto.empty()) rules.onto = store.real_path(rules.onto.string());
  if (is_topography_file(rules.topo)) rules.topo = store.real_path(rules.topo).string();
  for (const double count : record["discretise"].numbers())
    rules.discretise.push_back(static_cast<std::size_t>(std::clamp(count, 0.0, 1e6)));
  if (!record["max_distance"].is_null()) rules.max_distance = record["max_distance"].number();
  return rules;
}

}  // namespace krige
