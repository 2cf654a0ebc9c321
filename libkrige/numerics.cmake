# The numerics are a target of their own, which links neither GDAL nor SQLite.
find_package(OpenMP REQUIRED)
find_package(fmt REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(Boost 1.74 REQUIRED)
find_package(hwy REQUIRED)
find_package(nanoflann REQUIRED)

set(patterns core simd kernel model estimate plan)
list(TRANSFORM patterns PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
list(TRANSFORM patterns APPEND /*.cpp)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})

add_library(krige_numerics STATIC ${sources})
target_include_directories(krige_numerics PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_compile_options(krige_numerics PRIVATE -fno-math-errno -fno-semantic-interposition)
target_compile_definitions(krige_numerics PRIVATE EIGEN_DONT_PARALLELIZE)
target_link_libraries(krige_numerics PUBLIC fmt::fmt
  PRIVATE OpenMP::OpenMP_CXX Eigen3::Eigen Boost::headers hwy::hwy nanoflann::nanoflann)

# The vector loops rely on full unrolling. Their types are struct members, which SVE's and RISC-V's cannot be.
list(FILTER sources INCLUDE REGEX /simd/)
set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
target_compile_definitions(krige_numerics PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
