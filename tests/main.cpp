#define BOOST_TEST_MODULE libkrige
#include <boost/test/unit_test.hpp>
