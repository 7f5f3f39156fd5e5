#include "core/base/error.h"
#include "core/base/files.h"
#include "sample_models/maker/samples.h"

int main(int argc, char** argv) try {
    arenascope::require(argc == 2, "usage: make_samples FOLDER");
    for (const auto& [name, content] : arenascope::makeSampleFiles()) {
        arenascope::writeFile(arenascope::Path(argv[1]) / name, content);
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
