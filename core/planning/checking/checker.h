#pragma once

#include "core/planning/checking/collisions.h"

namespace arenascope {

/// How many findings of one kind are told one by one. A last one names the buffers of all the others.
constexpr std::size_t detailedFindings = 12;

/// The errors: collisions, every step that uses a buffer which cannot hold its value, and arenas that are too
/// large for the real runtime. The arenas must have been measured.
std::vector<Finding> findFaults(const Plan& plan, const Lifetimes& lifetimes,
                                const std::vector<Collision>& collisions);

}  // namespace arenascope
