cmake_minimum_required(VERSION 3.25)
project(embed LANGUAGES CXX)

set(ARENASCOPE_GIT_URL "" CACHE STRING "Fetch the library from here, instead of using an installed one")
set(ARENASCOPE_GIT_TAG main CACHE STRING "The branch or commit to fetch")

if(ARENASCOPE_GIT_URL)
    include(FetchContent)
    FetchContent_Declare(arenascope GIT_REPOSITORY ${ARENASCOPE_GIT_URL} GIT_TAG ${ARENASCOPE_GIT_TAG})
    FetchContent_MakeAvailable(arenascope)
else()
    find_package(arenascope REQUIRED)
endif()

add_executable(embed main.cpp)
target_link_libraries(embed PRIVATE arenascope::core)
