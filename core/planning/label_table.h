#pragma once

#include <map>
#include <string>

#include "core/planning/schedule.h"

namespace arenascope {

/// What people call a schedule's buffers and steps. It reads no model, so a saved plan has the same labels.
class LabelTable {
public:
    explicit LabelTable(const Schedule& schedule);

    /// "conv2", "conv2.weights", "∂conv2" and "∇conv2.bias" for gradients, "conv2.bias.m" for a moment. No
    /// two are alike, but for the windows of a streamed tensor. A buffer without a name has its key.
    [[nodiscard]] const std::string& ofBuffer(BufferId buffer) const { return buffers_[buffer]; }

    /// The label of the operator's output; its type if that has no name.
    [[nodiscard]] std::string ofOperator(const Step& step) const;

    /// "conv2", "loss", "∂conv2" for the backward, "update conv2".
    [[nodiscard]] std::string ofStep(const Step& step) const;

private:
    IndexedVector<BufferId, std::string> buffers_;
    std::map<std::pair<GraphIndex, OperatorIndex>, std::string> operators_;
};

/// "conv2 (t7)", for messages that must serve people and scripts. Only the key if that is the label too.
std::string labelAndKey(const Schedule& schedule, const LabelTable& labels, BufferId buffer);

}  // namespace arenascope
