#include "core/rewrite/int8_ends/int8_ends.h"

#include "core/ir/float_ends.h"
#include "core/model_file/model_edit.h"

namespace arenascope {

ModelPtr withQuantizedEnds(const ModelPtr& model, GraphIndex entry) {
    const std::vector<FloatEnd> ends = floatEndsOf(model->graphs[entry]);
    if (ends.empty()) {
        return model;
    }
    ModelEdit edit(model);
    edit.select(entry);
    std::vector<OperatorIndex> order = edit.order();
    for (const auto& [conversion, end, inner] : ends) {
        edit.replaceInInterface(end, inner);
        std::erase(order, conversion);
    }
    edit.setOrder(std::move(order));
    edit.removeUnusedTensors();
    return edit.apply();
}

}  // namespace arenascope
