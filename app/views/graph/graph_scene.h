#pragma once

#include <QPainterPath>

#include "core/planning/plan.h"

namespace arenascope {

/// A plan's steps as a graph, in points.
struct GraphScene {
    struct Node {
        StepIndex step;   ///< Invalid for an input or an output.
        BufferId buffer;  ///< What it makes, or stands for.
        QString title;
        QString subtitle;
        QRectF box;
        std::optional<Role> tint;  ///< Of a backward operator or an update.
        bool isFold = false;       ///< It stands for all repetitions of a block but the first.
    };
    struct Edge {
        std::size_t from = 0;
        std::size_t to = 0;
        BufferId buffer;
        QPainterPath path;
        QStringList label;                ///< A line or two; may be empty.
        std::vector<QRectF> labelPlaces;  ///< Beside no other edge and on no node, the best first.
    };

    GraphScene() = default;

    /// The forward steps. Of a very large model it takes the operators around the peak. Nothing has a place
    /// yet.
    explicit GraphScene(PlanPtr shown, bool foldsRepeats = false);

    /// Without a backward pass of its own, a graph gives the operator's node for its backward, and null for
    /// the loss.
    [[nodiscard]] const Node* nodeOf(StepIndex step) const;

    /// The edge's own buffer, or a recomputed copy of it.
    [[nodiscard]] bool isAlive(const Edge& edge, StepIndex step) const;

    PlanPtr plan;
    std::vector<Node> nodes;
    std::vector<Edge> edges;
    QRectF bounds;
    Bytes largest{1};
    bool whole = true;
    std::map<StepIndex, std::size_t> trainingNodes;  ///< Empty in a graph of the forward steps.

private:
    void addOperators(bool foldsRepeats);
    void addEdges();
    std::size_t addEnd(BufferId buffer, const char* title);

    std::vector<StepIndex> operatorSteps_;  ///< In the order of the file.
    std::map<std::pair<GraphIndex, OperatorIndex>, std::size_t> operatorNodes_;
    std::multimap<std::pair<GraphIndex, TensorIndex>, BufferId> values_;
};

}  // namespace arenascope
