// scripts/fuzz names the reader in a variable, and starts this in the project's root.

#include <cstdlib>

#include "tests/fuzz/mutations.h"
#include "tests/fuzz/readers.h"

namespace {

std::string_view chosenReader() {
    static const char* const reader = std::getenv("ARENASCOPE_FUZZ_READER");
    return reader != nullptr ? reader : "model";
}

}  // namespace

extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t room);

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t room,
                                               unsigned seed) {
    std::minstd_rand random(seed);
    if (random() % 3 == 0) {
        return LLVMFuzzerMutate(data, size, room);
    }
    std::string input(data, size);
    arenascope::testing::mutateFor(chosenReader(), input, random);
    return input.copy(data, room);
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    arenascope::testing::feedReader(chosenReader(), {data, size}, "sample_models");
    return 0;
}
