#include "libkrige/io/store/samples.hpp"

#include <fmt/ranges.h>

#include "libkrige/io/text.hpp"
#include "tests/io/scratch.hpp"

BOOST_FIXTURE_TEST_SUITE(loading_samples, krige::testing::Scratch)
using namespace krige;
using namespace krige::testing;
using Values = std::vector<double>;

Values ruled(const std::string& name, const std::vector<std::string>& cells, const ValueRules& rules = {}) {
  RawColumn column(name, rules);
  for (const std::string& cell : cells) column.add(cell);
  column.apply_rules();
  std::erase_if(column.values, [](double value) { return std::isnan(value); });
  return column.values;
}

BOOST_AUTO_TEST_CASE(limits_follow_the_rule) {
  const std::vector<std::string> cells{"1", "2", "3", "<0.5", "BDL", ">10", "<100", "NS", ""};
  BOOST_TEST(ruled("Au", cells) == Values({1, 2, 3, 0.25, 0.25, 10, 50}));
  BOOST_TEST(ruled("Au", cells, {"half", "", {}, ""}) == Values({1, 2, 3, 0.25, 0.25, 10, 50}));
  BOOST_TEST(ruled("Au", cells, {"limit", "", {}, ""}) == Values({1, 2, 3, 0.5, 0.5, 10, 100}));
  BOOST_TEST(ruled("Au", cells, {"omit", "", {}, ""}) == Values({1, 2, 3, 10}));
  BOOST_TEST(ruled("Au", {"0", "4", "8", "BDL"}) == Values({0, 4, 8, 2}));
}

BOOST_AUTO_TEST_CASE(negatives_are_limits_only_in_grades) {
  const std::vector<std::string> cells{"1", "-0.02", "3"};
  for (const char* grade : {"Cu", "AU_gpt", "Al2O3", "zinc", "S", "assay (%)"}) {
    BOOST_TEST(ruled(grade, cells) == Values({1, 0.01, 3}), grade);
  }
  for (const char* other : {"temperature", "v", "log_Cu", "Au_anomaly", "elev"}) {
    BOOST_TEST(ruled(other, cells) == Values({1, -0.02, 3}), other);
  }
  BOOST_TEST(ruled("Cu", cells, {"", "keep", {}, ""}) == Values({1, -0.02, 3}));
  BOOST_TEST(ruled("v", cells, {"", "detection", {}, ""}) == Values({1, 0.01, 3}));
  BOOST_TEST(ruled("T", {"1", "-3.7"}) == Values({1, -3.7}));
  BOOST_TEST(ruled("Cu", {"-1", "-2", "-3", "-4", "-5", "-6", "-7"}).front() == -1);
}

BOOST_AUTO_TEST_CASE(nines_are_missing_only_where_they_stand_apart) {
  BOOST_TEST(ruled("Cu", {"1", "-9", "-9999", "1E31", "-0.5"}) == Values({1, 0.25}));
  BOOST_TEST(ruled("temperature", {"-12", "-9", "3", "-999"}) == Values({-12, -9, 3}));
  BOOST_TEST(ruled("anomaly", {"-700", "-999", "800"}) == Values({-700, -999, 800}));
  BOOST_TEST(ruled("v", {"1", "-9", "0", "-9999"}, {"", "", {"0"}, ""}) == Values({1}));
  BOOST_TEST(ruled("v", {"1", "-9"}, {"", "", {"none"}, ""}) == Values({1, -9}));
}

BOOST_AUTO_TEST_CASE(each_rule_is_counted_and_said) {
  import("x,y,Au\n1,1,1\n2,1,<0.1\n3,1,-0.1\n4,1,NS\n5,1,-9999\n6,1,1.2.3\n7,1,2\n");
  const LoadedSamples samples = load({"", "au"});
  BOOST_TEST(samples.query.value == "Au");
  BOOST_TEST(samples.values == Values({1, 0.05, 0.05, 2}));
  BOOST_TEST(samples.ids == std::vector<std::int64_t>({1, 2, 3, 7}));
  BOOST_TEST(samples.points[3][0] == 7);
  BOOST_TEST(mentions(listed(samples.notes), "2 rows below detection taken as half the limit"));
  BOOST_TEST(mentions(listed(samples.notes), "1 row with a no-data code (-9999)"));
  BOOST_TEST(mentions(listed(samples.warnings), "'1.2.3'"));
  BOOST_TEST(mentions(listed(load({"", "au", "", {"half"}}).warnings), "2 of 4 values are below detection"));
}

BOOST_AUTO_TEST_CASE(limits_become_bounds_with_stand_ins) {
  import("x,y,Au\n1,1,1\n2,1,<4\n3,1,NS\n4,1,-0.5\n5,1,BDL\n6,1,>10\n6,1,10\n7,1,0\n");
  const LoadedSamples samples = load({"", "Au", "", {"bound"}});
  BOOST_TEST(samples.values == Values({1, 2, 0.25, 0.25, 10, 10, 0}));
  BOOST_TEST(fmt::format("{}", fmt::join(samples.lower, " ")) == "nan -inf -inf -inf 10 nan nan");
  BOOST_TEST(fmt::format("{}", fmt::join(samples.upper, " ")) == "nan 4 0.5 0.5 inf nan nan");
  BOOST_TEST(samples.warnings.empty());
  BOOST_TEST(load({"", "Au", "x = 1", {"bound"}}).lower.empty());
}

BOOST_AUTO_TEST_CASE(repeats_count_once_and_replicates_stay) {
  import("x,y,v\n0,0,1\n5,5,2\n-0,0,1\n5,5,3\n5,5,2\n5.00000001,5,2\n");
  const LoadedSamples samples = load({"", "v"});
  BOOST_TEST(samples.values == Values({1, 2, 3, 2}));
  BOOST_TEST(samples.duplicates == 2U);
  BOOST_TEST(samples.replicates == 1U);
  BOOST_TEST(load({"", "v", "", {"", "", {}, "keep"}}).values.size() == 6U);
}

BOOST_AUTO_TEST_CASE(gross_disagreements_name_the_remedy) {
  import("x,y,Cu\n0,0,1\n0,0,400\n1,0,2\n1,0,3\n");
  BOOST_TEST(mentions(listed(load({"", "Cu"}).warnings), "at 1 place, such as 1 and 400"));
  BOOST_TEST(mentions(listed(load({"", "Cu"}).warnings), "--offset-by"));
}

BOOST_AUTO_TEST_CASE(ties_are_warned_of) {
  import("x,y,v\n0,0,1\n1,0,2\n2,0,3\n3,0,4\n4,0,5\n5,0,0.5\n6,0,0.5\n7,0,6\n8,0,0.5\n");
  BOOST_TEST(mentions(listed(load({"", "v"}).warnings), "3 of 9 values are tied at 0.5"));
}

BOOST_AUTO_TEST_CASE(other_columns_come_along) {
  import("x,y,v,sd,rock\n0,0,1,0.1,shale\n1,0,2,,chert\n2,0,3,0.3,BIF\n3,0,4,0.4,\n");
  const LoadedSamples samples = load({"", "v", "", {}, {"SD"}, {"rock", "x"}});
  BOOST_TEST(samples.numbers[0] == Values({0.1, 0.3, 0.4}));
  BOOST_TEST(samples.incomplete == 1U);
  BOOST_TEST(samples.labels[0].names == std::vector<std::string>({"", "BIF", "shale"}));
  BOOST_TEST(samples.labels[0].codes == std::vector<std::uint32_t>({2, 1, 0}));
  BOOST_TEST(samples.labels[1].names == std::vector<std::string>({"0", "2", "3"}));
  BOOST_TEST(mentions(refusal([&] { (void)load({"", "gold"}); }), "x, y, v, sd, rock"));
}

BOOST_AUTO_TEST_CASE(the_fingerprint_follows_content_and_not_order) {
  import("x,y,v,lab\n0,0,1,a\n0,0,1,b\n1,0,2,a\n", "none", "first");
  import("x,y,v,lab\n1,0,2,a\n0,0,1,b\n0,0,1,a\n", "none", "shuffled");
  import("x,y,v,lab\n0,0,2,a\n0,0,2,b\n1,0,1,a\n", "none", "changed");
  const auto fingerprint = [&](const char* layer) {
    return load({layer, "v", "", {}, {}, {"lab"}}).fingerprint;
  };
  BOOST_TEST(fingerprint("first") == fingerprint("shuffled"));
  BOOST_TEST(fingerprint("first") != fingerprint("changed"));
}

BOOST_AUTO_TEST_CASE(where_compares_numbers_and_only_reads) {
  import("x,y,Cu,rock\n0,0,9,BIF\n1,0,10,BIF\n2,0,<1,BIF\n3,0,100,chert\n");
  BOOST_TEST(load({"", "Cu", "cu > 9 AND rock = 'BIF' -- note"}).values == Values({10}));
  for (const char* bad :
       {"1); DELETE FROM samples; SELECT (1", "\"rok\" = 'BIF'", "cu > ?", "cu > 1000",
        "(WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT max(n) FROM r)"}) {
    job([&](Job& running, Result&) {
      BOOST_TEST(mentions(refusal([&] { load_samples(running.store(), {"", "Cu", bad}); }), "--where"));
    });
  }
  BOOST_TEST(load({"", "Cu"}).rows == 4U);
}

BOOST_AUTO_TEST_CASE(coordinates_past_the_third_survive) {
  PointTable table{{{"a", "b", "c", "d", "e"}, {}, {}}, {5, {1, 2, 3, 4, 5, 1, 2, 3, 4, 6}}, {{"v", {7, 7}}}};
  import("x,y,v\n0,0,1\n");
  job([&](Job& running, Result&) { running.output_layer("wide", LayerKind::composites, table, "test"); });
  BOOST_TEST(load({"", "v"}).points.coordinates == table.points.coordinates);
}

BOOST_AUTO_TEST_SUITE_END()
