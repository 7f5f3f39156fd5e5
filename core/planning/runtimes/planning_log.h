#pragma once

#include "core/planning/options/plan_options.h"

namespace arenascope {

/// What a runtime printed while it planned a model, and traced while it ran it. Any part may be missing.
struct PlanningLog {
    /// The runtime's own number for a tensor. It has more of them than the file.
    using OperandNumber = std::int64_t;

    struct Call {
        OperatorIndex op;
        std::string type;       ///< As the file would name it; empty if the runtime's name fits several.
        std::int64_t line = 0;  ///< 0 in a trace.
        std::optional<std::int64_t> microseconds;
    };

    /// The file's operators of one pass over a graph, as they were sorted or as they ran.
    struct Order {
        GraphIndex graph = mainGraph;
        bool isBackward = false;
        bool isWhole = false;  ///< False if the log may have ended within it.
        std::int64_t line = 0;
        std::vector<Call> calls;
    };

    struct Figure {
        Bytes bytes;
        std::int64_t line = 0;
    };

    struct Release {
        OperandNumber operand = 0;
        std::int64_t line = 0;
    };

    struct Claim {
        OperandNumber operand = 0;
        Figure size;
        std::optional<Figure> offset;
        std::vector<Release> releases;  ///< Those since the previous claim.
    };

    struct Arena {
        GraphIndex graph = mainGraph;
        std::string name;  ///< Empty if the log does not tell.
        std::vector<Claim> claims;
        std::optional<Figure> capacity;  ///< It comes last, so without it the claims may be incomplete.
    };

    std::optional<Planner> planner;
    std::optional<Mode> mode;
    std::optional<Executor> executor;
    std::optional<Optimizer> optimizer;
    std::optional<Loss> loss;
    std::map<OperandNumber, Shape> shapes;  ///< Of the first graph that has each number.

    std::vector<Order> sorted;
    std::vector<Order> traced;
    std::vector<Arena> arenas;
    std::optional<Figure> kernelBlocks;  ///< The sum of what training's kernels allocate for themselves.
    std::int64_t compilations = 0;       ///< All else, but for the trace, is of the last one.

    [[nodiscard]] bool empty() const { return sorted.empty() && traced.empty() && arenas.empty(); }
};

}  // namespace arenascope
