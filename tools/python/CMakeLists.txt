# Builds the package in python/libkrige of the build folder, so that PYTHONPATH=build/python finds it.
if(NOT SKBUILD)
  set(Python_EXECUTABLE ${KRIGE_PYTHON})
endif()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 REQUIRED CONFIG)
set(package ${PROJECT_BINARY_DIR}/python/libkrige)

file(GLOB sources CONFIGURE_DEPENDS core/*.cpp)
Python_add_library(_core MODULE WITH_SOABI ${sources})
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package} CXX_VISIBILITY_PRESET hidden
  UNITY_BUILD ${KRIGE_UNITY})
target_compile_definitions(_core PRIVATE KRIGE_VERSION="${PROJECT_VERSION}")
target_compile_options(_core PRIVATE -O1)
target_link_libraries(_core PRIVATE krige_verbs pybind11::headers)
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)

file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_LIST_DIR}/libkrige libkrige/*.py* libkrige/py.typed)
foreach(file ${files})
  configure_file(libkrige/${file} ${package}/${file} COPYONLY)
endforeach()
add_custom_command(OUTPUT ${package}/verbs.py DEPENDS _core write_verbs.py
  COMMAND ${python_launcher} $<TARGET_FILE:Python::Interpreter> ${CMAKE_CURRENT_LIST_DIR}/write_verbs.py
    $<TARGET_FILE:_core> ${package}/verbs.py)
add_custom_target(python ALL DEPENDS ${package}/verbs.py)

if(SKBUILD)
  set(destination libkrige)
  install(TARGETS krige DESTINATION ${SKBUILD_SCRIPTS_DIR})
else()
  add_executable(krige_in_memory ../bench/in_memory.cpp)
  target_link_libraries(krige_in_memory PRIVATE krige_numerics)
  add_executable(krige_in_library ../bench/in_library.cpp)
  target_link_libraries(krige_in_library PRIVATE krige_program)
  set_target_properties(krige_in_memory krige_in_library PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

  set(KRIGE_INSTALL_PYTHON lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/dist-packages
    CACHE STRING "Where the Python package is installed, within the prefix")
  set(destination ${KRIGE_INSTALL_PYTHON}/libkrige)
endif()
list(TRANSFORM files PREPEND libkrige/)
install(TARGETS _core DESTINATION ${destination})
install(FILES ${files} ${package}/verbs.py DESTINATION ${destination})
