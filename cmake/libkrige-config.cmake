# find_package(libkrige) gives libkrige::numerics.
# find_package(libkrige COMPONENTS project) adds libkrige::project, the verbs, which need GDAL and SQLite.
include(CMakeFindDependencyMacro)
find_dependency(OpenMP)
find_dependency(fmt)
find_dependency(hwy)
include(${CMAKE_CURRENT_LIST_DIR}/numerics/numerics.cmake)

if("project" IN_LIST libkrige_FIND_COMPONENTS)
  include(${CMAKE_CURRENT_LIST_DIR}/project_dependencies.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/project/project.cmake)
endif()
