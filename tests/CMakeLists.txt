find_package(Boost 1.74 REQUIRED COMPONENTS unit_test_framework)

# One program for the given folders. Each is compiled as one unit, since Boost.Test's headers cost
# more than the tests do; so every file keeps its helpers inside its own suite.
function(krige_test_program name library)
  set(all_sources)
  foreach(folder ${ARGN})
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${folder})
    list(APPEND all_sources ${sources})
  endforeach()
  add_executable(${name} main.cpp ${all_sources})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  target_compile_options(${name} PRIVATE -O1)
  target_link_libraries(${name} PRIVATE ${library} Boost::unit_test_framework)
  add_test(NAME ${name} COMMAND ${name})
endfunction()

krige_test_program(numerics_tests krige_numerics core)
