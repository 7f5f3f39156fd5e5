find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)

add_executable(arenascope)
arenascope_sources(arenascope GLOB commands/*.cpp)
target_sources(arenascope PRIVATE main.cpp)
target_compile_definitions(arenascope PRIVATE ARENASCOPE_VERSION="${PROJECT_VERSION}"
                           ARENASCOPE_GUI=$<BOOL:${ARENASCOPE_GUI}>)
target_compile_options(arenascope PRIVATE $<$<CONFIG:Quick>:-O0>)
target_link_libraries(arenascope PRIVATE arenascope::core CLI11::CLI11 fmt::fmt)

if(ARENASCOPE_GUI)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg Concurrent)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(md4c_html REQUIRED IMPORTED_TARGET md4c-html)
    add_library(arenascope_gui STATIC)
    arenascope_sources(arenascope_gui GLOB window/*.cpp window/*.h views/*.cpp views/*.h reports/*.cpp
                       lessons/*.cpp lessons/*.h PRECOMPILE <QtWidgets>)
    set_target_properties(arenascope_gui PROPERTIES AUTOMOC ON)
    target_compile_options(arenascope_gui PRIVATE $<$<CONFIG:Quick>:-O0>)
    target_link_libraries(arenascope_gui PUBLIC arenascope::core fmt::fmt Qt6::Widgets Qt6::Svg Qt6::Concurrent)
    target_link_libraries(arenascope_gui PRIVATE PkgConfig::md4c_html)
    target_link_libraries(arenascope PRIVATE arenascope_gui)
endif()

# The build tree has the same data folder as an installation.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/arenascope)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/sample_models ${PROJECT_BINARY_DIR}/share/arenascope/samples SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/resources/lessons ${PROJECT_BINARY_DIR}/share/arenascope/lessons SYMBOLIC)
