#include "core/planning/runtimes/runtime_rules.h"

#include <array>

namespace arenascope {

RuntimeRules onertRules();
RuntimeRules onertMicroRules();
RuntimeRules tflmRules();
RuntimeRules idealRules();

const RuntimeRules& rulesOf(Runtime runtime) {
    static const std::array inOrder{onertRules(), onertMicroRules(), tflmRules(), idealRules()};
    return inOrder.at(static_cast<std::size_t>(runtime));
}

}  // namespace arenascope
