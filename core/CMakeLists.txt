find_package(Boost 1.81 REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(FlatBuffers REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(Threads REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)

# All layers together, which is what is installed.
add_library(arenascope_core STATIC)
add_library(arenascope::core ALIAS arenascope_core)
target_compile_features(arenascope_core PUBLIC cxx_std_20)
target_include_directories(arenascope_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(arenascope_core PRIVATE fmt::fmt hwy::hwy OpenSSL::Crypto Threads::Threads ${CSV_LIBRARY})

arenascope_layer(base FOLDERS base LIBRARIES Boost::headers Threads::Threads)
arenascope_layer(tables FOLDERS tables ABOVE base LIBRARIES ${CSV_LIBRARY})
arenascope_layer(ir FOLDERS ir ABOVE base LIBRARIES Eigen3::Eigen)
arenascope_layer(model_file FOLDERS model_file ABOVE ir)
arenascope_layer(devices FOLDERS devices ABOVE tables)
arenascope_layer(kernels FOLDERS kernels ABOVE ir LIBRARIES Eigen3::Eigen hwy::hwy)
arenascope_layer(simplify FOLDERS simplify ABOVE kernels model_file)
arenascope_layer(planners FOLDERS planning/planners ABOVE base)
arenascope_layer(options FOLDERS planning/options ABOVE ir devices)
arenascope_layer(plans FILES_OF planning FOLDERS planning/checking planning/budget planning/instructions
                 ABOVE options planners)
arenascope_layer(analysis FOLDERS planning/analysis ABOVE plans)
arenascope_layer(streaming FOLDERS planning/streaming ABOVE plans kernels LIBRARIES Boost::headers)
arenascope_layer(runtimes FOLDERS planning/runtimes ABOVE streaming simplify)
arenascope_layer(search FOLDERS planning/search planning/firmware ABOVE runtimes)
arenascope_layer(execution FOLDERS execution ABOVE streaming model_file)
arenascope_layer(formats FOLDERS formats ABOVE search analysis LIBRARIES nlohmann_json::nlohmann_json OpenSSL::Crypto)
arenascope_layer(rewrite FOLDERS rewrite ABOVE search analysis execution)
arenascope_layer(workflows FOLDERS workflows ABOVE rewrite formats)
arenascope_layer(reports FOLDERS reports ABOVE workflows LIBRARIES nlohmann_json::nlohmann_json)
arenascope_layer(compile FOLDERS compile ABOVE reports)
arenascope_layer(api FOLDERS api ABOVE compile)

target_compile_options(arenascope_kernels PRIVATE ${ARENASCOPE_HOT_FLAGS} -ftree-vectorize -fno-math-errno
                       $<$<BOOL:${ARENASCOPE_NATIVE}>:-march=native>)
# Highway's files choose AVX-512 as the program runs. Elsewhere GCC 12 would warn about its own headers for it.
if(ARENASCOPE_NATIVE AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    target_compile_options(arenascope_kernels PRIVATE -mno-avx512f)
endif()
file(GLOB portable_kernels CONFIGURE_DEPENDS kernels/portable/*.c)
target_sources(arenascope_kernels PRIVATE ${portable_kernels})
set_target_properties(arenascope_kernels PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
# These include themselves once for each instruction set.
set_source_files_properties(kernels/products/product.cpp kernels/products/byte_requantizer.cpp
                            kernels/products/block_product.cpp kernels/products/vector_loops.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Unoptimised, the searches would take most of the tests' time.
foreach(layer arenascope_planners arenascope_rewrite arenascope_streaming)
    target_compile_options(${layer} PRIVATE ${ARENASCOPE_HOT_FLAGS} $<$<CONFIG:Sanitize>:-O1>)
endforeach()

arenascope_embed(${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
target_sources(arenascope_base PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
set_source_files_properties(base/version.cpp PROPERTIES COMPILE_DEFINITIONS ARENASCOPE_VERSION="${PROJECT_VERSION}"
                            SKIP_UNITY_BUILD_INCLUSION ON)
# This keeps FlexBuffers to its headers, so that programs that use our library need not link libflatbuffers.
set_source_files_properties(ir/custom_options.cpp PROPERTIES COMPILE_DEFINITIONS FLATBUFFERS_LOCALE_INDEPENDENT=0
                            SKIP_UNITY_BUILD_INCLUSION ON)

set(schema ${PROJECT_SOURCE_DIR}/resources/schema/model.fbs)
add_custom_command(OUTPUT generated/model_generated.h generated/model_bfbs_generated.h DEPENDS ${schema}
                   COMMAND flatbuffers::flatc --cpp --cpp-std c++17 --bfbs-gen-embed -o generated ${schema})
target_sources(arenascope_model_file PRIVATE generated/model_generated.h)
target_include_directories(arenascope_model_file SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
