#include "app/views/graph/training_scene.h"

#include <algorithm>
#include <set>

#include "app/document/wording.h"
#include "app/views/graph/edge_labels.h"
#include "app/widgets/text.h"

namespace arenascope {

namespace {

enum class Pass : std::int8_t { Forward, Loss, Backward, Update };

constexpr double columnGap = 30;
constexpr double passNodeHeight = 21;
constexpr std::array passHeights{0.0, 30.0, 60.0, 103.0};
constexpr std::size_t mostColumns = 3000;

Pass passOf(const Step& step) {
    if (!step.op.valid()) {
        return Pass::Loss;
    }
    return step.runsForward() ? Pass::Forward : step.phase == Phase::Update ? Pass::Update : Pass::Backward;
}

bool flowsBetweenSteps(const Buffer& buffer) {
    return buffer.role == Role::Activation || buffer.role == Role::Input || buffer.role == Role::Output ||
           buffer.role == Role::BackPropagated || buffer.role == Role::Gradient;
}

QPainterPath curveThrough(QPointF from, QPointF pull, QPointF push, QPointF to) {
    QPainterPath path(from);
    path.cubicTo(from + pull, to + push, to);
    return path;
}

/// Within a row, an edge that skips columns bends away from the other row.
QPainterPath pathAlongRow(const QRectF& from, const QRectF& to, bool bendsUp) {
    const double distance = to.center().x() - from.center().x();
    const double side = std::copysign(from.width() / 2, distance);
    if (std::abs(distance) < 1.5 * (from.width() + columnGap) || from.top() != to.top()) {
        const QPointF level(std::copysign(12, distance), 0);
        return curveThrough(from.center() + QPointF(side, 0), level, -level, to.center() - QPointF(side, 0));
    }
    const QPointF edge(side * 0.6, (bendsUp ? -1 : 1) * from.height() / 2);
    const QPointF bend(side, (bendsUp ? -1 : 1) * std::min(14 + std::abs(distance) / 60, 28.0));
    return curveThrough(from.center() + edge, bend, {-bend.x(), bend.y()},
                        to.center() + QPointF(-edge.x(), edge.y()));
}

/// Edges from other columns arrive beside the one from the node's own.
QPainterPath pathDown(const QRectF& from, const QRectF& to) {
    const double lean = std::clamp((to.center().x() - from.center().x()) / 5, -28.0, 28.0);
    const QPointF pull(0, (to.top() - from.bottom()) * 0.55);
    return curveThrough({from.center().x() + lean, from.bottom()}, pull, -pull,
                        {to.center().x() - lean, to.top()});
}

class TrainingSceneMaker {
public:
    explicit TrainingSceneMaker(PlanPtr plan) : schedule_(plan->schedule) { scene_.plan = std::move(plan); }

    GraphScene make() && {
        for (const StepIndex index : schedule_.steps.indexes()) {
            if (const Step& step = schedule_.steps[index];
                step.runsForward() && step.graph == schedule_.entry) {
                columns_.try_emplace(step.op, columns_.size() + 1);
                constexpr double letterWidth = 6.4;
                constexpr double widestNode = 176;
                nodeWidth_ = std::clamp(
                    letterWidth * static_cast<double>(scene_.plan->labels().ofOperator(step).size() + 3),
                    nodeWidth_, widestNode);
            }
        }
        addInputs();
        scene_.whole = columns_.size() <= mostColumns;
        std::multimap<StepIndex, BufferId> counted;
        for (const Arena& arena : schedule_.arenas) {
            for (const auto& [step, buffer] : arena.counting.uses) {
                counted.emplace(step, buffer);
            }
        }
        for (const StepIndex index : schedule_.steps.indexes()) {
            const Step& step = schedule_.steps[index];
            if (step.graph != schedule_.entry ||
                (step.op.valid() && columns_[step.op] + mostColumns < columns_.size())) {
                continue;
            }
            const std::size_t node = scene_.trainingNodes[index] = nodeFor(index);
            for (const Operand& operand : step.operands) {
                if (operand.access == Access::Read) {
                    addEdgesTo(node, operand.buffer);
                } else if (flowsBetweenSteps(schedule_.buffers[operand.buffer]) ||
                           operand.port == Port::Mask || operand.port == Port::Argmax) {
                    writers_[operand.buffer].insert(node);
                }
            }
            for (auto [use, past] = counted.equal_range(index); use != past; ++use) {
                addEdgesTo(node, use->second);
            }
        }
        findLabelPlaces(scene_, false);
        return std::move(scene_);
    }

private:
    std::size_t addNode(GraphScene::Node node, std::size_t column, Pass pass) {
        node.box = {QPointF(static_cast<double>(column) * (nodeWidth_ + columnGap),
                            passHeights.at(static_cast<std::size_t>(pass))),
                    QSizeF(nodeWidth_, passNodeHeight)};
        scene_.bounds |= node.box;
        passes_.push_back(pass);
        scene_.nodes.push_back(std::move(node));
        return passes_.size() - 1;
    }

    /// All inputs share one node, so that the columns stay those of the operators.
    void addInputs() {
        for (const BufferId id : schedule_.buffers.indexes()) {
            if (const Buffer& buffer = schedule_.buffers[id];
                buffer.role == Role::Input && buffer.graph == schedule_.entry) {
                writers_[id].insert(
                    scene_.nodes.empty() ? addNode({.buffer = id, .title = "input"}, 0, Pass::Forward) : 0);
            }
        }
    }

    std::size_t nodeFor(StepIndex index) {
        const Step& step = schedule_.steps[index];
        const Pass pass = passOf(step);
        const auto [known, isNew] = nodes_.try_emplace({pass, step.op});
        if (isNew) {
            const auto written = std::ranges::find_if(step.operands, [](const Operand& operand) {
                return operand.writes() && operand.port != Port::Scratch;
            });
            GraphScene::Node node{
                index, written != step.operands.end() ? written->buffer : BufferId(),
                pass == Pass::Update ? shortTypeText(step) : qText(scene_.plan->labels().ofStep(step))};
            if (pass >= Pass::Backward) {
                node.tint = pass == Pass::Update ? Role::Gradient : Role::BackPropagated;
            }
            known->second =
                addNode(std::move(node), step.op.valid() ? columns_[step.op] : columns_.size() + 1, pass);
        }
        return known->second;
    }

    void addEdgesTo(std::size_t to, BufferId id) {
        const Buffer& buffer = schedule_.buffers[id];
        for (const std::size_t from : writers_[id]) {
            // An update's gradients share one edge, that of the weights.
            if (from == to ||
                !joined_.emplace(from, to, passes_[to] == Pass::Update ? BufferId() : id).second) {
                continue;
            }
            const bool goesDown =
                passes_[to] > passes_[from] && passes_[to] != Pass::Loss && passes_[from] != Pass::Loss;
            const QRectF& start = scene_.nodes[from].box;
            const QRectF& end = scene_.nodes[to].box;
            GraphScene::Edge edge{
                from, to, id,
                goesDown ? pathDown(start, end) : pathAlongRow(start, end, passes_[from] == Pass::Forward)};
            if (goesDown) {
                edge.label << shortSizeText(buffer.size);
            }
            scene_.largest = std::max(scene_.largest, buffer.role == Role::Gradient ? 0_B : buffer.size);
            scene_.bounds |= edge.path.boundingRect();
            scene_.edges.push_back(std::move(edge));
        }
    }

    const Schedule& schedule_;
    GraphScene scene_;
    double nodeWidth_ = 82;
    std::map<OperatorIndex, std::size_t> columns_;
    std::map<std::pair<Pass, OperatorIndex>, std::size_t> nodes_;
    std::vector<Pass> passes_;  ///< For each node.
    std::map<BufferId, std::set<std::size_t>> writers_;
    std::set<std::tuple<std::size_t, std::size_t, BufferId>> joined_;
};

}  // namespace

GraphScene trainingSceneOf(PlanPtr plan) {
    return TrainingSceneMaker(std::move(plan)).make();
}

}  // namespace arenascope
