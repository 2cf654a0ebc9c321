#include "libkrige/core/parallel.hpp"

#include <boost/test/unit_test.hpp>

#include "libkrige/core/error.hpp"

BOOST_AUTO_TEST_SUITE(parallel)
using namespace krige;

BOOST_AUTO_TEST_CASE(chunks_cover_each_index_once) {
  std::vector<int> visits(1001);
  parallel_chunks(visits.size(), 64, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) ++visits[i];
  });
  BOOST_TEST(visits == std::vector<int>(1001, 1));
}

BOOST_AUTO_TEST_CASE(the_first_failure_reaches_the_caller) {
  const auto fail_from_seven = [](std::size_t i) {
    if (i >= 7) throw Error("item {}", i);
  };
  BOOST_CHECK_EXCEPTION(parallel_for(100, fail_from_seven), Error,
                        [](const Error& error) { return std::string(error.what()) == "item 7"; });
}

BOOST_AUTO_TEST_SUITE_END()
