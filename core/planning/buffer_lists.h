#pragma once

#include "core/planning/label_table.h"
#include "core/planning/schedule.h"

namespace arenascope {

/// The buffers for which `holds(id, buffer)`, by rising id.
template <typename Predicate>
std::vector<BufferId> buffersWhere(const Schedule& schedule, const Predicate& holds) {
    std::vector<BufferId> found;
    for (const BufferId id : schedule.buffers.indexes()) {
        if (holds(id, schedule.buffers[id])) {
            found.push_back(id);
        }
    }
    return found;
}

/// "t3 and t7", "t3, t7, t8, t9 and 12 more".
std::string keysText(const Schedule& schedule, const std::vector<BufferId>& buffers);
std::string keysText(const Schedule& schedule, const LabelTable& labels,
                     const std::vector<BufferId>& buffers);

Bytes sizeOfAll(const Schedule& schedule, const std::vector<BufferId>& buffers);

/// Adds a finding that names the buffers, if there are any. In `message`, {keys} and {size} stand for theirs.
void reportBuffers(Schedule& schedule, Level level, FindingKind kind, std::vector<BufferId> buffers,
                   const Sentence& message);

}  // namespace arenascope
