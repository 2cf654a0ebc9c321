cmake_minimum_required(VERSION 3.25)
project(libkrige VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "Kriging from samples to maps and drill plans")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

option(KRIGE_TESTS "Build the tests" ON)
option(KRIGE_PYTHON_MODULE "Build the Python package, in python/ of the build folder" OFF)
option(KRIGE_WERROR "Treat compiler warnings as errors" OFF)
add_compile_options(-Wall -Wextra -Wshadow $<$<BOOL:${KRIGE_WERROR}>:-Werror>)

option(KRIGE_SANITIZE "Check addresses and undefined behaviour at run time" OFF)
option(KRIGE_FUZZ "Build the fuzzers with libFuzzer, which needs clang" OFF)
if(KRIGE_SANITIZE OR KRIGE_FUZZ)
  include(cmake/sanitizers.cmake)
endif()

include(cmake/sources.cmake)
include(libkrige/numerics.cmake)
include(libkrige/project.cmake)

# The verbs' declarations are a library, which the command and the Python module both drive.
set(program_sources main.cpp command_line.cpp launch.cpp progress_line.cpp)
list(TRANSFORM program_sources PREPEND ${PROJECT_SOURCE_DIR}/tools/krige/)
krige_sources(sources tools/krige)
list(REMOVE_ITEM sources ${program_sources})
krige_library(krige_verbs ${sources})
target_compile_options(krige_verbs PRIVATE -O1)
target_link_libraries(krige_verbs PUBLIC krige_project)

find_package(CLI11 REQUIRED)
list(POP_FRONT program_sources main_source)
add_library(krige_program OBJECT ${program_sources})
target_compile_options(krige_program PUBLIC -O1)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # Ahead of the shared one, so that launch.cpp's setting comes before it starts.
  target_link_libraries(krige_program PUBLIC -l:libgomp.a)
endif()
target_link_libraries(krige_program PUBLIC krige_verbs PRIVATE CLI11::CLI11)
add_executable(krige ${main_source})
target_link_libraries(krige PRIVATE krige_program)
set_property(SOURCE tools/krige/command_line.cpp PROPERTY COMPILE_DEFINITIONS KRIGE_VERSION="${PROJECT_VERSION}")

# Loaded only under mpirun, so that krige alone neither needs MPI nor waits for it to load.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX)
if(MPI_CXX_FOUND AND NOT SKBUILD)
  add_library(krige_mpi MODULE tools/mpi/mpi_team.cpp)
  target_include_directories(krige_mpi PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(krige_mpi PRIVATE MPI::MPI_CXX)
  add_dependencies(krige krige_mpi)
  set_target_properties(krige PROPERTIES BUILD_RPATH $ORIGIN)
endif()

# Debian's modules belong to this interpreter, whichever one comes first on the path.
set(KRIGE_PYTHON /usr/bin/python3 CACHE FILEPATH "The Python that runs the tests, and that the module is for")
if(KRIGE_PYTHON_MODULE)
  add_subdirectory(tools/python)
endif()
if(NOT SKBUILD)
  include(cmake/install.cmake)
endif()

# The one benchmark that the command cannot run, since it calls a function.
add_executable(bench_optimise EXCLUDE_FROM_ALL tools/bench/optimise.cpp)
target_link_libraries(bench_optimise PRIVATE krige_numerics)

if(KRIGE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
