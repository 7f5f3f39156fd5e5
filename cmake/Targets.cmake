set(ARENASCOPE_COMMON_HEADERS <algorithm> <array> <chrono> <cmath> <filesystem> <functional> <map> <memory> <numeric>
    <optional> <set> <span> <stop_token> <string> <vector> <fmt/format.h>)

# Gives `target` the sources that match the patterns, the project's warnings and a precompiled header.
# In a unity build each folder is one translation unit, and so is each tree of tests.
function(arenascope_sources target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "GLOB;PRECOMPILE")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${arg_GLOB})
    target_sources(${target} PRIVATE ${sources})
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
    set_property(TARGET ${target} APPEND PROPERTY AUTOGEN_TARGET_DEPENDS ${sources})  # Or moc misses new files.
    foreach(source IN LISTS sources)
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
        if(NOT ARENASCOPE_SMALL_TEST_UNITS)
            string(REGEX REPLACE "^(tests/[a-z]+)/.*" "\\1" folder ${folder})
        endif()
        string(MAKE_C_IDENTIFIER ${folder} group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
    if(NOT CMAKE_UNITY_BUILD)
        target_precompile_headers(${target} PRIVATE ${ARENASCOPE_COMMON_HEADERS} ${arg_PRECOMPILE})
    endif()
endfunction()

# Writes the source file that defines embeddedText(), with every file of resources/embedded in it.
function(arenascope_embed output)
    file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/embedded/*)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
    set(EMBEDDED_FILES "")
    foreach(file IN LISTS files)
        cmake_path(GET file FILENAME name)
        file(READ ${file} content)
        string(APPEND EMBEDDED_FILES "{\"${name}\", R\"embedded(${content})embedded\"},\n")
    endforeach()
    configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded.cpp.in ${output} @ONLY)
endfunction()
