#include "core/planning/runtimes/runtime_rules.h"

#include <array>

namespace arenascope {

RuntimeRules onertRules();
RuntimeRules onertMicroRules();
RuntimeRules tflmRules();
RuntimeRules idealRules();
RuntimeRules compiledRules();

const RuntimeRules& rulesOf(Runtime runtime) {
    static const std::array inOrder{onertRules(), onertMicroRules(), tflmRules(), idealRules(),
                                    compiledRules()};
    return inOrder.at(static_cast<std::size_t>(runtime));
}

}  // namespace arenascope
