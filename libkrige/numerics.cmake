# The numerics are a target of their own, which links neither GDAL nor SQLite.
find_package(OpenMP REQUIRED)
find_package(fmt REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)  # Asked for 3.4, it would refuse 5.
find_package(Boost 1.74 REQUIRED CONFIG)
find_package(hwy REQUIRED)
find_package(nanoflann REQUIRED)

krige_sources(sources libkrige/core libkrige/simd libkrige/geometry libkrige/kernel libkrige/model libkrige/estimate
  libkrige/simulate libkrige/domain libkrige/validate libkrige/cokriging libkrige/drillhole libkrige/resource
  libkrige/plan libkrige/survey)

krige_library(krige_numerics ${sources})
target_include_directories(krige_numerics PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_compile_options(krige_numerics PRIVATE -fno-math-errno)
target_compile_definitions(krige_numerics PRIVATE EIGEN_DONT_PARALLELIZE)
target_link_libraries(krige_numerics PUBLIC fmt::fmt
  PRIVATE OpenMP::OpenMP_CXX hwy::hwy "$<BUILD_INTERFACE:Eigen3::Eigen;Boost::headers;nanoflann::nanoflann>")
target_compile_features(krige_numerics PUBLIC cxx_std_20)

# The vector loops rely on full unrolling, and give wrong sums if GCC 12 does not optimise them.
# Their types are struct members, which SVE's and RISC-V's cannot be.
# Highway's files include themselves once for each instruction set, so each is compiled alone.
list(FILTER sources INCLUDE REGEX /simd/)
set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "$<IF:$<CONFIG:Release>,-O3,-O2>;${vector_loop_checks}"
  SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(krige_numerics PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
