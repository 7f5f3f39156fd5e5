// The one place that lists the runtimes. Each defines its traits in its own folder.

#include "core/planning/options/runtime_traits.h"

namespace arenascope {

RuntimeTraits onertTraits();
RuntimeTraits onertMicroTraits();
RuntimeTraits tflmTraits();
RuntimeTraits idealTraits();

const std::vector<RuntimeTraits>& allRuntimes() {
    static const std::vector<RuntimeTraits> table{onertTraits(), onertMicroTraits(), tflmTraits(),
                                                  idealTraits()};
    return table;
}

}  // namespace arenascope
