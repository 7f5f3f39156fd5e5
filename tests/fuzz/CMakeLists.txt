find_package(fmt REQUIRED)

add_executable(fuzzer)
arenascope_sources(fuzzer GLOB *.cpp)
target_sources(fuzzer PRIVATE ../support/custom_models.cpp)
target_link_libraries(fuzzer PRIVATE arenascope::core fmt::fmt)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
