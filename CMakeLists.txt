cmake_minimum_required(VERSION 3.25)
project(arenascope VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Plans, runs and draws the memory of neural networks on small devices")

option(ARENASCOPE_PROGRAM "Build the program, and not only the library" ${PROJECT_IS_TOP_LEVEL})
option(ARENASCOPE_GUI "Build the window and the drawn reports, which need Qt" ${PROJECT_IS_TOP_LEVEL})
option(ARENASCOPE_TESTS "Build the tests and benchmarks, which need Qt" OFF)
option(ARENASCOPE_NATIVE "Use this processor's instructions; turn it off for a package" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_AUTOMOC_COMPILER_PREDEFINES OFF)  # With them, the moc of Qt 6.4 reads <concepts> and fails.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(GNUInstallDirs)
include(cmake/Targets.cmake)

add_subdirectory(core)
if(ARENASCOPE_PROGRAM)
    add_subdirectory(app)
endif()
if(ARENASCOPE_TESTS)
    enable_testing()
    add_subdirectory(sample_models)
    add_subdirectory(tests)
endif()
