#pragma once

#include "core/devices/device.h"
#include "core/ir/model.h"

namespace arenascope {

using BlockIndex = Index<struct OrderBlockTag>;
using OperatorOrder = std::vector<OperatorIndex>;

/// What a runtime lets tensors share, as far as the order of operators is concerned.
struct OrderRules {
    bool inPlace = false;  ///< Views and elementwise results take an input's bytes.
    bool overlap = false;  ///< Any kernel's output may grow into a dying input, where that is safe.
    bool keepInput = false;
    Device device;                                ///< Its kernels say which overlaps are safe.
    IndexedVector<OperatorIndex, Bytes> scratch;  ///< May be empty.
};

/// A graph reduced to what decides its live bytes. A block is the bytes of a tensor and of its views; it is
/// released when all the tasks that touch it have run.
struct OrderProblem {
    struct Block {
        Bytes size;
        bool held = false;  ///< It lives to the end.
    };
    /// The step needs `bytes` less if `block` dies in it.
    struct Saving {
        BlockIndex block;
        Bytes bytes;
    };
    struct Task {
        std::vector<BlockIndex> touches;  ///< Read or written, each once.
        Bytes made;
        Bytes scratch;
        std::vector<Saving> savings;  ///< The step can take only one of them.
        std::vector<OperatorIndex> after;
        bool staysWithNext = false;  ///< The file's next operator must follow it at once.
    };

    IndexedVector<BlockIndex, Block> blocks;
    IndexedVector<OperatorIndex, Task> tasks;
    Bytes liveAtStart;
};

/// Operators with side effects are tied to their order in the file.
OrderProblem orderProblemOf(const Graph& graph, const OrderRules& rules);

/// What running a task does to the live bytes.
struct TaskEffect {
    Bytes during;  ///< On top of what was live before it.
    Bytes after;   ///< Negative if it releases more than it makes.
};

template <typename Dies>
TaskEffect effectOf(const OrderProblem& problem, OperatorIndex op, const Dies& dies) {
    const OrderProblem::Task& task = problem.tasks[op];
    TaskEffect effect{.during = task.made + task.scratch, .after = task.made};
    Bytes saved;
    for (const BlockIndex block : task.touches) {
        if (problem.blocks[block].held || !dies(block)) {
            continue;
        }
        effect.after -= problem.blocks[block].size;
        for (const OrderProblem::Saving& saving : task.savings) {
            saved = std::max(saved, saving.block == block ? saving.bytes : 0_B);
        }
    }
    effect.during -= saved;
    return effect;
}

/// The live bytes along an order, by position.
struct OrderProfile {
    OrderProfile(const OrderProblem& problem, const OperatorOrder& order);

    [[nodiscard]] Bytes peak(std::size_t first, std::size_t past) const;
    [[nodiscard]] Bytes peak() const { return peak(0, during.size()); }

    std::vector<Bytes> before;
    std::vector<Bytes> during;
    IndexedVector<BlockIndex, std::size_t> lastTouch;
};

}  // namespace arenascope
