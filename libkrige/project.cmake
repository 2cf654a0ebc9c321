# Everything that touches files, and the verbs on top of it.
find_package(GDAL 3.6 REQUIRED CONFIG)
find_package(SQLite3 3.32 REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(text_and_hash REQUIRED IMPORTED_TARGET libmagic libxxhash)
find_library(csv_library csv REQUIRED)

file(READ ${PROJECT_SOURCE_DIR}/schemas/geopackage.sql geopackage_sql)
file(GLOB migrations CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/schemas/migrations/*.sql)
set(migrations_sql "")
foreach(migration ${migrations})
  file(READ ${migration} sql)
  string(APPEND migrations_sql "R\"sql(${sql})sql\",")
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/schemas/geopackage.sql ${migrations})
configure_file(${CMAKE_CURRENT_LIST_DIR}/io/schema.hpp.in generated/libkrige/io/schema.hpp @ONLY)

krige_sources(sources libkrige/io libkrige/drillhole libkrige/report libkrige/project)
krige_library(krige_project ${sources})
target_include_directories(krige_project PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(krige_project PUBLIC krige_numerics
  PRIVATE GDAL::GDAL SQLite::SQLite3 ICU::uc nlohmann_json::nlohmann_json PkgConfig::text_and_hash ${csv_library})
