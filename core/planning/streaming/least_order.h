#pragma once

#include <functional>
#include <stop_token>

#include "core/planning/streaming/row_problem.h"

namespace arenascope {

struct LeastOrder {
    RowOrder order;
    Bytes bound;  ///< No order needs less.
};

/// Looks through all orders for one that needs less than `known`, within a fixed amount of work. It stops at
/// one that needs no more than `enough`.
LeastOrder leastOrder(const RowProblem& problem, RowOrder known, Bytes enough, const std::stop_token& stop,
                      const std::function<void(double)>& onProgress);

}  // namespace arenascope
