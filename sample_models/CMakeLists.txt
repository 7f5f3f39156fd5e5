find_package(fmt REQUIRED)

add_library(sample_maker STATIC)
arenascope_sources(sample_maker GLOB maker/*.cpp)
target_link_libraries(sample_maker PUBLIC arenascope::core fmt::fmt)

add_executable(make_samples EXCLUDE_FROM_ALL make_samples.cpp)
target_include_directories(make_samples PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(make_samples PRIVATE sample_maker)
