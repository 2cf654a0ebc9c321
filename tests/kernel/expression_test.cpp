#include "libkrige/kernel/expression.hpp"

#include <boost/test/unit_test.hpp>

#include "libkrige/core/error.hpp"
#include "libkrige/core/random.hpp"
#include "libkrige/kernel/unknowns.hpp"
#include "tests/reference.hpp"

BOOST_AUTO_TEST_SUITE(expressions)
using namespace krige;
using reference::mentions;

const std::vector<std::string> kExamples{
    "matern(nu=1.5) + sqexp() + nugget()",
    "matern(nu=?, anisotropic) + nugget()",
    "spherical(sill=0.9, range=[300,120], azimuth=35) + nugget(sill=0.1)",
    "(sqexp(length=?500) * exponential()) + nugget()",
    "(linear(origin=[1e7,-2.5]) + constant()) * (ratquad(alpha=?2~1.5) + cubic(range=0.1234567890123456))",
};

BOOST_AUTO_TEST_CASE(printing_and_parsing_loses_nothing) {
  for (const std::string& text : kExamples) {
    const Kernel kernel = parse_kernel(text);
    BOOST_TEST((parse_kernel(to_string(kernel)) == kernel), text);
  }
}

BOOST_AUTO_TEST_CASE(cpp_and_text_build_the_same_kernel) {
  const Kernel built =
      matern({.sill = 2, .range = {300, fitted(100)}, .azimuth = fitted(), .nu = 2.5}) * sqexp() + nugget();
  BOOST_TEST(
      (built == parse_kernel("Matern(NU = 5/2, sill=2, range=[300, ?100], azimuth=?) * sqexp + nugget()")));
}

BOOST_AUTO_TEST_CASE(what_is_left_out_is_fitted_and_a_product_has_one_sill) {
  const auto count = [](const char* text, std::size_t dims) {
    return unknowns(complete(parse_kernel(text), dims)).size();
  };
  BOOST_TEST(count("matern() + nugget()", 2) == 3U);
  BOOST_TEST(count("sqexp() * exponential()", 2) == 3U);
  BOOST_TEST(count("matern(nu=?, anisotropic)", 2) == 5U);
  BOOST_TEST(count("matern(anisotropic)", 3) == 7U);
  BOOST_TEST(count("matern(anisotropic)", 51) == 52U);
  BOOST_TEST(count("spherical(sill=1, range=[3,2])", 2) == 0U);
}

BOOST_AUTO_TEST_CASE(an_error_points_at_the_character) {
  BOOST_CHECK_EXCEPTION(parse_kernel("matern(nu=1.5 + nugget()"), UsageError, mentions("character 15"));
  BOOST_CHECK_EXCEPTION(parse_kernel("nugget() + matren()"), UsageError,
                        mentions("matren()\n             ^"));
  BOOST_CHECK_EXCEPTION(parse_kernel("sqexp(sil=1)"), UsageError, mentions("character 7"));
  BOOST_CHECK_EXCEPTION(parse_kernel("sqexp(nu=1)"), UsageError, mentions("sqexp() has no nu"));
  BOOST_CHECK_EXCEPTION(parse_kernel("sqexp(range=-1)"), UsageError, mentions("range must be"));
  BOOST_CHECK_EXCEPTION(parse_kernel("sqexp(range=1, length=2)"), UsageError, mentions("not both"));
  BOOST_CHECK_EXCEPTION(parse_kernel("linear(range=1)"), UsageError, mentions("no range"));
  BOOST_CHECK_EXCEPTION(parse_kernel(std::string(100000, '(')), UsageError, mentions("nest"));
  BOOST_CHECK_EXCEPTION(parse_kernel(""), UsageError, mentions("name"));
}

BOOST_AUTO_TEST_CASE(a_kernel_must_suit_the_dimensions) {
  BOOST_CHECK_EXCEPTION(complete(spherical(), 4), Error, mentions("not a valid kernel in 4 dimensions"));
  BOOST_CHECK_EXCEPTION(complete(parse_kernel("sqexp(range=[3,2])"), 3), Error, mentions("3 coordinates"));
  BOOST_CHECK_EXCEPTION(complete(parse_kernel("sqexp(range=[3,2], plunge=5)"), 2), Error, mentions("plunge"));
}

BOOST_AUTO_TEST_CASE(mangled_text_is_refused_or_round_trips) {
  Random random(1);
  int accepted = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::string text = kExamples[random.below(kExamples.size())];
    text[random.below(text.size())] = "()[],=?~+*-/e09 "[random.below(16)];
    try {
      const Kernel kernel = parse_kernel(text);
      ++accepted;
      BOOST_TEST((parse_kernel(to_string(kernel)) == kernel), text);
    } catch (const UsageError& error) {
      BOOST_TEST(mentions("^")(error));
    }
  }
  BOOST_TEST(accepted > 100);
}

BOOST_AUTO_TEST_SUITE_END()
