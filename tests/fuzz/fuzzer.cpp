#include <cstdlib>

#include "tests/fuzz/readers.h"

/// scripts/fuzz sets the variable, and starts this in the project's root.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    static const char* const reader = std::getenv("ARENASCOPE_FUZZ_READER");
    arenascope::testing::feedReader(reader != nullptr ? reader : "model", {data, size}, "sample_models");
    return 0;
}
