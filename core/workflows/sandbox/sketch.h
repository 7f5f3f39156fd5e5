#pragma once

#include <variant>

#include "core/workflows/open_plan.h"
#include "core/workflows/sandbox/buffer_sketch.h"
#include "core/workflows/sandbox/network_edits.h"

namespace arenascope {

/// What the sandbox holds. An edit changes a copy, so undoing is going back to the earlier value.
struct Sketch {
    std::variant<NetworkSketch, BufferSketch> content;
    std::string inHand;  ///< The layer or the buffer that was last added or changed.

    /// Null for a list of buffers.
    [[nodiscard]] const NetworkSketch* network() const { return std::get_if<NetworkSketch>(&content); }

    /// What it is called until it is saved.
    [[nodiscard]] std::string fileName() const {
        return network() != nullptr ? "sandbox.circle" : "sandbox.csv";
    }
};

/// A copy to edit of a small model or of a list of buffers.
Sketch sketchOf(const OpenedPlan& opened);

OpenedPlan planSketch(const Sketch& sketch, const PlanOptions& options, const std::stop_token& stop = {});

enum class LifetimeEnd : std::int8_t { First, Last };

/// Moves one end of a lifetime in the sketch's plan to a step. In a network, the first end takes its layer to
/// that place in the order, and the last end makes a shortcut to that step's layer.
void dragLifetime(Sketch& sketch, const Plan& plan, BufferId buffer, LifetimeEnd end, StepIndex step);

/// False if the plan's runtime runs the layers in an order of its own.
bool followsOrderOf(const NetworkSketch& network, const Plan& plan);

}  // namespace arenascope
