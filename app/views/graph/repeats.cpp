#include "app/views/graph/repeats.h"

namespace arenascope {

std::vector<Repeat> findRepeats(const std::vector<std::string>& items) {
    constexpr std::size_t longestBlock = 64;
    constexpr std::size_t leastHidden =
        4;  // Fewer take hardly more room than the fold that would stand for them.
    const auto hidden = [](const Repeat& repeat) { return repeat.length * (repeat.count - 1); };
    std::vector<Repeat> repeats;
    for (std::size_t first = 0; first < items.size();) {
        Repeat best{first, 1, 1};
        for (std::size_t length = 1; length <= longestBlock; ++length) {
            std::size_t past = first + length;
            while (past < items.size() && items[past] == items[past - length]) {
                ++past;
            }
            const Repeat repeat{first, length, (past - first) / length};
            best = hidden(repeat) > hidden(best) ? repeat : best;
        }
        if (hidden(best) >= leastHidden) {
            first = repeats.emplace_back(best).past();
        } else {
            ++first;
        }
    }
    return repeats;
}

}  // namespace arenascope
