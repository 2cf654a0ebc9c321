#include "libkrige/project/verbs/blocks/blocks.hpp"

#include <fmt/format.h>

#include "libkrige/core/parallel.hpp"
#include "libkrige/io/export/block_files.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/project/verbs/holes/composite.hpp"
#include "libkrige/project/verbs/suite/suite.hpp"

namespace krige {
namespace {

/// The first of `kBlockGradeLists`.
constexpr std::array kColumnNames{"mean", "variance", "distance", "holes", "slope", "efficiency"};

void round_qualities(BlockGrades& grades) {
  parallel_chunks(grades.mean.size(), 1 << 14, [&](std::size_t begin, std::size_t end) {
    for (std::vector<double>* list : {&grades.distance, &grades.slope, &grades.efficiency}) {
      for (std::size_t i = begin; i < end; ++i) (*list)[i] = std::round((*list)[i] * 1e4) / 1e4 + 0.0;
    }
  });
}

std::vector<Field> grade_fields(BlockGrades&& grades) {
  std::vector<Field> fields;
  for (std::size_t k = 0; k < kColumnNames.size(); ++k) {
    fields.push_back({kColumnNames[k],
                      std::move(grades.*kBlockGradeLists[k]),
                      {},
                      kBlockGradeLists[k] == &BlockGrades::holes});
  }
  return fields;
}

BlockTable block_table(OpenBlocks& open, const OpenModel& model, std::vector<Field> fields, Result& result) {
  BlockModel& blocks = open.blocks;
  BlockTable made{{model.frame(), {}}, blocks.lattice, {}, "Blocks of " + model.loaded.query.value};
  if (open.onto) {
    Targets& onto = *open.onto;
    for (const Field& field : fields) {
      std::vector<double> values(onto.points.size(), kNoNumber);
      for (std::size_t i = 0; i < blocks.cells.size(); ++i) values[blocks.cells[i]] = field.numbers[i];
      onto.add(field.name, values);
    }
    if (model.has_domains() && !onto.has_column(model.record.columns.domain))
      onto.add(model.domain_field(model.sites(onto).domains));
    result.warn(onto.warnings);
    made.table = std::move(onto.table);
    made.sizes = std::move(blocks.sizes);
    return made;
  }
  made.table.fields = std::move(fields);
  if (model.has_domains()) made.table.fields.push_back(model.domain_field(blocks.sites.domains));
  made.table.points = std::move(blocks.sites.places);
  made.cells = std::move(blocks.cells);
  return made;
}

// GSLIB and VTK hold only numbers.
void number_the_domains(BlockTable& table, const OpenModel& model, Result& result) {
  for (const Field& field : table.table.fields) {
    if (!find_name(std::vector<std::string>{"domain", model.record.columns.domain}, field.name) ||
        !field.numbers.empty())
      continue;
    std::vector<std::string> codes = label_names(field);
    for (std::size_t k = 0; k < codes.size(); ++k) codes[k] = fmt::format("{} = {}", k + 1, codes[k]);
    table.title += fmt::format("; {}: {}", field.name, listed(codes));
    result.say("In the file, {} is numbered: {}.", field.name, listed(codes));
  }
}

// A GeoTIFF holds the mean, and has a file beside it for each other column.
std::vector<std::filesystem::path> files_for(const std::filesystem::path& out, BlockFormat format) {
  std::vector files{out};
  for (std::size_t k = 1; format == BlockFormat::geotiff && k < kColumnNames.size(); ++k) {
    files.push_back(out.parent_path() /
                    fmt::format("{}_{}{}", out.stem().string(), kColumnNames[k], out.extension().string()));
  }
  return files;
}

BlockGrades checked_grades(Job& job, const OpenModel& model, const BlockModel& blocks, Result& result) {
  model.solve_together();
  BlockGrades grades =
      estimate_blocks(model.mixture(), model.samples, blocks, job.context().progress, *job.context().team);
  job.dismiss_followers();
  round_qualities(grades);
  check_block_means(blocks, model, grades, result);
  return grades;
}

void write_block_table(const std::filesystem::path& file, BlockFormat format, BlockTable& table,
                       const OpenModel& model, Result& result) {
  if (format == BlockFormat::points) return write_points(file, table.table);
  number_the_domains(table, model, result);
  format == BlockFormat::gslib ? write_gslib(file, table)
                               : write_vtk(file, table, format == BlockFormat::vtu);
}

/// The first model lays the blocks out, and gives them their domains. Each has its own columns.
Result blocks_of_suite(Job& job, const BlocksOptions& options, BlockFormat format) {
  Suite suite(job, options.model);
  Result& result = suite.results.shared;
  if (format != BlockFormat::geotiff) job.output(options.out, "blocks");
  Result aside;
  const OpenModel first(job,
                        {suite.names().front(), options.model.layer, options.model.exact,
                         options.model.drifts, options.model.domain},
                        aside);
  OpenBlocks open(job, options.rules, first, result);
  Sites& sites = open.blocks.sites;
  const std::vector<int> domains = sites.domains;
  std::vector<Field> fields;
  suite.for_each([&](Suite::Member& member) {
    const OpenModel& model = member.model;
    const Sites own =
        open.onto ? model.sites(*open.onto).subset(open.blocks.cells) : model.sites(sites.places);
    sites.drifts = own.drifts;
    sites.domains = own.domains;
    if (const std::size_t lacking = sites.size() - rows_with_a_model(sites).size(); lacking > 0)
      throw Error("it has no domain or drift for {}. List it first, or estimate it by itself",
                  counted(lacking, "block"));
    BlockGrades grades = checked_grades(job, model, open.blocks, member.result);
    for (Field& field : grade_fields(std::move(grades))) {
      field.name.insert(0, model.name + '_');
      fields.push_back(std::move(field));
    }
    model.warn_of_jitter(member.result);
  });
  sites.domains = domains;
  BlockTable table = block_table(open, first, std::move(fields), result);
  table.title = "Blocks of " + listed(suite.names());
  std::vector<std::string> files;
  for (const Field& field : table.table.fields) {
    if (format != BlockFormat::geotiff || field.numbers.empty()) continue;
    files.push_back(file_beside(options.out, field.name).string());
    write_levels(job.output(files.back(), "blocks"), table, field, {});
  }
  if (format != BlockFormat::geotiff)
    write_block_table(job.output(files.emplace_back(options.out.string()), "blocks"), format, table, first,
                      result);
  if (job.store().is_writable()) store_block_rules(job, options.name, options.rules, result.json["layout"]);
  result.json.set("name", options.name).set("files", files);
  result.say("Wrote {}.", listed(files, 6));
  return suite.finish();
}

}  // namespace

Result make_blocks(Job& job, const BlocksOptions& options) {
  const BlockFormat format = block_format(options.out);
  if (format == BlockFormat::geotiff && !options.rules.onto.empty())
    throw UsageError("a GeoTIFF needs a lattice. With --onto, write .csv, .gslib or .vtk");
  if (is_suite(job.store(), options.model)) return blocks_of_suite(job, options, format);
  std::vector<std::string> names;
  std::vector<std::filesystem::path> drafts;
  for (const std::filesystem::path& file : files_for(options.out, format)) {
    drafts.push_back(job.output(file, "blocks"));
    names.push_back(file.string());
  }
  Result result;
  const OpenModel model(job, options.model, result);
  OpenBlocks open(job, options.rules, model, result);
  const BlockModel& blocks = open.blocks;
  BlockGrades grades = checked_grades(job, model, blocks, result);
  result.json.set("name", options.name)
      .set("blocks", blocks.sites.size())
      .set("files", names)
      .set("exact", model.is_exact());
  BlockTable table = block_table(open, model, grade_fields(std::move(grades)), result);

  if (format == BlockFormat::geotiff) {
    for (std::size_t k = 0; k < drafts.size(); ++k) {
      RasterLayout raster;
      raster.unit = k == 0 ? value_unit(model.loaded) : "";
      raster.metadata = {
          {"MODEL", model.name}, {"LAYER", model.loaded.layer.name}, {"VALUE", model.loaded.query.value}};
      write_levels(drafts[k], table, table.table.fields[k], raster);
    }
  } else {
    write_block_table(drafts[0], format, table, model, result);
  }
  if (job.store().is_writable()) store_block_rules(job, options.name, options.rules, result.json["layout"]);
  result.say("Wrote {}.{}", listed(names),
             job.store().is_writable() ? " The layout is stored as '" + options.name + "'." : "");
  const std::string question =
      open_unassayed_question(job.store(), model.loaded.layer.name, model.loaded.query.value);
  if (!question.empty()) result.warn({question});
  model.warn_of_jitter(result);
  job.keep_finding("blocks", result);
  return result;
}

}  // namespace krige
