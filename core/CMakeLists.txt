find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(FlatBuffers REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(Threads REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)

add_library(arenascope_kernels OBJECT)
arenascope_sources(arenascope_kernels GLOB kernels/*.cpp)
target_link_libraries(arenascope_kernels PRIVATE Eigen3::Eigen hwy::hwy)
target_compile_options(arenascope_kernels PRIVATE ${ARENASCOPE_HOT_FLAGS} -ftree-vectorize -fno-math-errno
                       $<$<BOOL:${ARENASCOPE_NATIVE}>:-march=native>)
# Tiles are sized for AVX2, and GCC 12 warns about its own AVX-512 headers.
if(ARENASCOPE_NATIVE AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    target_compile_options(arenascope_kernels PRIVATE -mno-avx512f)
endif()
# These include themselves once for each instruction set.
set_source_files_properties(kernels/products/product.cpp kernels/products/byte_requantizer.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_library(arenascope_planners OBJECT)
arenascope_sources(arenascope_planners GLOB planning/planners/*.cpp rewrite/tile/*.cpp)
# Unoptimised, the searches would take most of the sanitized tests' time.
target_compile_options(arenascope_planners PRIVATE ${ARENASCOPE_HOT_FLAGS} $<$<CONFIG:Sanitize>:-O1>)

arenascope_embed(${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
add_library(arenascope_core STATIC ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
add_library(arenascope::core ALIAS arenascope_core)
file(GLOB planning CONFIGURE_DEPENDS planning/*.cpp)
arenascope_sources(arenascope_core GLOB base/*.cpp tables/*.cpp ir/*.cpp model_file/*.cpp devices/*.cpp
                   planning/options/*.cpp planning/runtimes/*.cpp planning/analysis/*.cpp planning/checking/*.cpp planning/budget/*.cpp planning/firmware/*.cpp rewrite/place/*.cpp rewrite/strip/*.cpp rewrite/verify.cpp
                   execution/*.cpp formats/*.cpp workflows/*.cpp reports/*.cpp api/*.cpp)
file(GLOB searches CONFIGURE_DEPENDS planning/search/*.cpp)
target_sources(arenascope_core PRIVATE ${planning} ${searches})
set_source_files_properties(${searches} PROPERTIES UNITY_GROUP core_planning_search)
set_source_files_properties(${planning} PROPERTIES UNITY_GROUP core_planning)
# This keeps FlexBuffers to its headers, so that programs that use our library need not link libflatbuffers.
set_source_files_properties(ir/custom_options.cpp PROPERTIES COMPILE_DEFINITIONS FLATBUFFERS_LOCALE_INDEPENDENT=0
                            SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(base/version.cpp PROPERTIES COMPILE_DEFINITIONS ARENASCOPE_VERSION="${PROJECT_VERSION}"
                            SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
set(schema ${PROJECT_SOURCE_DIR}/resources/schema/model.fbs)
add_custom_command(OUTPUT generated/model_generated.h DEPENDS ${schema}
                   COMMAND flatbuffers::flatc --cpp --cpp-std c++17 -o generated ${schema})
target_sources(arenascope_core PRIVATE generated/model_generated.h)
target_include_directories(arenascope_core SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_compile_features(arenascope_core PUBLIC cxx_std_20)
target_include_directories(arenascope_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(arenascope_core PRIVATE fmt::fmt hwy::hwy OpenSSL::Crypto Threads::Threads ${CSV_LIBRARY}
                      $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> $<BUILD_INTERFACE:Eigen3::Eigen>)

foreach(part arenascope_kernels arenascope_planners)
    target_include_directories(${part} PRIVATE ${PROJECT_SOURCE_DIR}/include)
    target_link_libraries(${part} PRIVATE fmt::fmt)
    target_sources(arenascope_core PRIVATE $<TARGET_OBJECTS:${part}>)
endforeach()
