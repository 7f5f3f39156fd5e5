#pragma once

#include <QPainterPath>

#include "core/planning/plan.h"

namespace arenascope {

/// The forward steps of a plan as a graph, in points. Its shape does not depend on the order of the steps.
struct GraphScene {
    struct Node {
        StepIndex step;   ///< Invalid for an input or an output.
        BufferId buffer;  ///< What it makes, or stands for.
        QString title;
        QString subtitle;
        QRectF box;
        bool isFold = false;  ///< It stands for all repetitions of a block but the first.
    };
    struct Edge {
        std::size_t from = 0;
        std::size_t to = 0;
        BufferId buffer;
        QPainterPath path;
    };

    /// Of a very large model it takes the operators around the peak. Nothing has a place yet.
    explicit GraphScene(PlanPtr shown, bool foldsRepeats = false);

    /// The node of the step's operator, also for its backward; null for the loss.
    [[nodiscard]] const Node* nodeOf(StepIndex step) const;

    /// The edge's own buffer, or a recomputed copy of it.
    [[nodiscard]] bool isAlive(const Edge& edge, StepIndex step) const;

    PlanPtr plan;
    std::vector<Node> nodes;
    std::vector<Edge> edges;
    QRectF bounds;
    Bytes largest{1};
    bool whole = true;

private:
    void addOperators(bool foldsRepeats);
    void addEdges();
    std::size_t addEnd(BufferId buffer, const char* title);

    std::vector<StepIndex> operatorSteps_;  ///< In the order of the file.
    std::map<std::pair<GraphIndex, OperatorIndex>, std::size_t> operatorNodes_;
    std::multimap<std::pair<GraphIndex, TensorIndex>, BufferId> values_;
};

}  // namespace arenascope
