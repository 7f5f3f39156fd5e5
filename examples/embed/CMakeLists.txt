cmake_minimum_required(VERSION 3.25)
project(embed LANGUAGES CXX)

if(ARENASCOPE_GIT_URL)
    include(FetchContent)
    FetchContent_Declare(arenascope GIT_REPOSITORY ${ARENASCOPE_GIT_URL} GIT_TAG main)
    FetchContent_MakeAvailable(arenascope)
else()
    find_package(arenascope REQUIRED)
endif()

add_executable(embed main.cpp)
target_link_libraries(embed PRIVATE arenascope::core)
