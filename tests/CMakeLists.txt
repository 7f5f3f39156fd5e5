find_package(Qt6 6.4 REQUIRED COMPONENTS Test)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(test_support STATIC)
arenascope_sources(test_support GLOB support/*.cpp PRECOMPILE <QTest>)
target_compile_options(test_support PRIVATE -O0)
target_include_directories(test_support SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/core/generated)
target_link_libraries(test_support PUBLIC sample_maker fmt::fmt nlohmann_json::nlohmann_json Qt6::Test)

# One program for a tree of tests, and one CTest test for each class in it.
function(arenascope_tests target folder)
    add_executable(${target})
    arenascope_sources(${target} GLOB ${folder}/*.cpp PRECOMPILE <QTest> ${ARGN})
    set_target_properties(${target} PROPERTIES AUTOMOC ON)
    target_compile_options(${target} PRIVATE -O0)
    target_link_libraries(${target} PRIVATE test_support)
    file(GLOB_RECURSE sources ${folder}/*_test.cpp)
    foreach(source IN LISTS sources)
        file(STRINGS ${source} lines REGEX "^const Suite<")
        string(REGEX MATCHALL "<[A-Za-z0-9]+>" classes "${lines}")
        list(TRANSFORM classes REPLACE "[<>]" "")
        foreach(class IN LISTS classes)
            add_test(NAME ${folder}/${class} COMMAND ${target} ${class})
            set_tests_properties(${folder}/${class} PROPERTIES TIMEOUT 300)
        endforeach()
    endforeach()
endfunction()

arenascope_tests(core_tests core)
target_sources(core_tests PRIVATE fuzz/mutations.cpp fuzz/readers.cpp)

arenascope_tests(api_tests api)
target_sources(api_tests PRIVATE core/main.cpp)

# The same tests under ThreadSanitizer. Only the code that threads share is compiled again; the rest comes from core.
add_executable(thread_tests EXCLUDE_FROM_ALL core/main.cpp)
arenascope_sources(thread_tests GLOB api/*.cpp ${PROJECT_SOURCE_DIR}/core/api/*.cpp
                   ${PROJECT_SOURCE_DIR}/core/execution/*.cpp)
set_target_properties(thread_tests PROPERTIES AUTOMOC ON EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(thread_tests PRIVATE -O0 -fsanitize=thread)
target_link_options(thread_tests PRIVATE -fsanitize=thread)
target_link_libraries(thread_tests PRIVATE test_support)

if(ARENASCOPE_GUI)
    arenascope_tests(app_tests app <QtWidgets>)
    target_link_libraries(app_tests PRIVATE arenascope_gui)
    add_dependencies(app_tests arenascope)

    find_package(benchmark REQUIRED)
    add_executable(benchmarks EXCLUDE_FROM_ALL)
    arenascope_sources(benchmarks GLOB benchmarks/*.cpp)
    target_link_libraries(benchmarks PRIVATE test_support arenascope_gui benchmark::benchmark)
    add_dependencies(benchmarks arenascope)
endif()

set_source_files_properties(support/program.cpp PROPERTIES
                            COMPILE_DEFINITIONS ARENASCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
