#include "tests/support/runs.h"

#include <algorithm>

#include "core/model_file/model_reader.h"
#include "tests/support/program.h"

namespace arenascope::testing {

ModelPtr sampleModel(std::string_view fileName) {
    return loadModel(sourcePath("sample_models") / fileName);
}

BufferId bufferWithKey(const Plan& plan, std::string_view key) {
    const auto found = std::ranges::find(plan.schedule.buffers, key, &Buffer::key);
    require(found != plan.schedule.buffers.end(), "the plan has no buffer {}", key);
    return BufferId(found - plan.schedule.buffers.begin());
}

std::vector<double> outputValues(const Execution& execution) {
    const Array output = execution.output(0);
    return storedValues(output.type, output.data);
}

std::string errorKinds(const Plan& plan) {
    std::string kinds;
    for (const Finding& finding : plan.findings) {
        if (finding.level == Level::Error) {
            kinds += (kinds.empty() ? "" : ",") + std::string(nameOf(finding.kind));
        }
    }
    return kinds;
}

}  // namespace arenascope::testing
