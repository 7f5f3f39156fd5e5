#include "core/planning/buffer_lists.h"

#include <algorithm>

namespace arenascope {

std::string keysText(const Schedule& schedule, const std::vector<BufferId>& buffers) {
    return keysText(schedule, LabelTable(schedule), buffers);
}

std::string keysText(const Schedule& schedule, const LabelTable& labels,
                     const std::vector<BufferId>& buffers) {
    constexpr std::size_t mostShown = 4;

    std::string text;
    for (std::size_t index = 0; index < std::min(buffers.size(), mostShown); ++index) {
        const char* separator = index + 1 == buffers.size() ? " and " : ", ";
        text += (index == 0 ? "" : separator) + labelAndKey(schedule, labels, buffers[index]);
    }
    return buffers.size() > mostShown ? fmt::format("{} and {} more", text, buffers.size() - mostShown)
                                      : text;
}

Bytes sizeOfAll(const Schedule& schedule, const std::vector<BufferId>& buffers) {
    Bytes total;
    for (const BufferId buffer : buffers) {
        total += schedule.buffers[buffer].size;
    }
    return total;
}

void reportBuffers(Schedule& schedule, Level level, FindingKind kind, std::vector<BufferId> buffers,
                   const Sentence& message) {
    if (!buffers.empty()) {
        Sentence text = fmt::format(fmt::runtime(message), fmt::arg("keys", keysText(schedule, buffers)),
                                    fmt::arg("size", exactSize(sizeOfAll(schedule, buffers))));
        text.note(message);
        schedule.findings.push_back({level, kind, std::move(text), std::move(buffers)});
    }
}

}  // namespace arenascope
