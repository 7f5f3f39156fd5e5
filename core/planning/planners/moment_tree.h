#pragma once

#include "core/planning/planners/timeline.h"

/// A binary tree over the moments, kept in a vector of twice their number: the leaves are its second half,
/// and the parent of node n is n / 2.
namespace arenascope::planners {

/// Visits the nodes that hold `moment`.
template <typename Nodes, typename Visit>
void forNodesAbove(Nodes& nodes, Moment moment, const Visit& visit) {
    for (std::size_t node = nodes.size() / 2 + moment; node > 0; node /= 2) {
        visit(nodes[node]);
    }
}

/// Visits the few nodes that together hold exactly the moments of `life`.
template <typename Nodes, typename Visit>
void forNodesAcross(Nodes& nodes, Lifetime lifetime, const Visit& visit) {
    std::size_t left = nodes.size() / 2 + lifetime.first;
    std::size_t right = nodes.size() / 2 + lifetime.last + 1;
    for (; left < right; left /= 2, right /= 2) {
        if (left % 2 == 1) {
            visit(nodes[left++]);
        }
        if (right % 2 == 1) {
            visit(nodes[--right]);
        }
    }
}

}  // namespace arenascope::planners
