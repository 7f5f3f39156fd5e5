// The end of an SSD detector: it turns offsets from anchors into boxes, and keeps the best of those that
// overlap.

#include <array>
#include <cmath>

#include "core/ir/custom_options.h"
#include "core/ir/operators/custom_rules.h"
#include "core/ir/operators/operand_checks.h"
#include "core/kernels/element_access.h"
#include "core/kernels/kernel_table.h"
#include "core/kernels/workspace_layout.h"

namespace arenascope {
namespace {

/// Both corners, each as y and x.
struct DetectedBox {
    std::array<float, 2> least;
    std::array<float, 2> most;

    [[nodiscard]] float area() const { return (most[0] - least[0]) * (most[1] - least[1]); }
};

float intersectionOverUnion(const DetectedBox& one, const DetectedBox& other) {
    if (one.area() <= 0 || other.area() <= 0) {
        return 0;
    }
    float shared = 1;
    for (const std::size_t axis : {0U, 1U}) {
        shared *= std::max(
            std::min(one.most[axis], other.most[axis]) - std::max(one.least[axis], other.least[axis]), 0.0F);
    }
    return shared / (one.area() + other.area() - shared);
}

struct Detection {
    float score;
    std::int32_t label;
    std::int32_t box;
    std::int32_t order = 0;  ///< Decides between equal scores, before the box does.

    /// The higher score comes first, and one that is no number last.
    bool operator<(const Detection& other) const {
        const auto rank = [](float value) { return std::isnan(value) ? INFINITY : -value; };
        return std::tuple(rank(score), order, box) < std::tuple(rank(other.score), other.order, other.box);
    }
};

class DetectionKernel {
public:
    DetectionKernel(const Operands& operands, const CustomOptions& options)
        : offsets_(operands.input(0)),
          scores_(operands.input(1)),
          anchors_(operands.input(2)),
          boxCount_(operands.input(0).shape[1]),
          offsetsPerBox_(operands.input(0).shape[2]),
          scoresPerBox_(operands.input(1).shape[2]),
          // One more score than there are classes is the background's, and comes first.
          classes_(options.integer("num_classes", std::max(scoresPerBox_ - 1, 1), scoresPerBox_)),
          mostDetections_(options.integer("max_detections")),
          perClass_(options.flag("use_regular_nms")),
          leastScore_(static_cast<float>(options.number("nms_score_threshold"))),
          mostOverlap_(static_cast<float>(options.number("nms_iou_threshold"))) {
        constexpr std::int32_t defaultPerClass = 100;
        mostPerClass_ = options.has("detections_per_class") && perClass_
                            ? options.integer("detections_per_class", 1)
                            : defaultPerClass;
        rowsPerBox_ = perClass_ ? 1 : options.integer("max_classes_per_detection", 1);
        for (std::size_t index = 0; const char* name : {"y_scale", "x_scale", "h_scale", "w_scale"}) {
            scales_[index++] = static_cast<float>(options.number(name));
        }
        checkOperands(operands);
        boxes_ = layout_.reserve<DetectedBox>(boxCount_);
        candidates_ = layout_.reserve<Detection>(std::int64_t{boxCount_} + mostDetections_);
        labels_ = layout_.reserve<Detection>(classes_);
    }

    [[nodiscard]] Bytes workspace() const { return layout_.size(); }

    void operator()(const ForwardCall& call) const {
        decodeBoxes(call);
        const std::span<const Detection> kept = perClass_ ? bestOfEachClass(call) : bestOfAllClasses(call);
        for (const MutableData output : call.outputs) {
            std::ranges::fill(output, std::byte{0});
        }
        for (std::size_t index = 0; index < kept.size(); ++index) {
            const std::span<const Detection> rows =
                perClass_ ? kept.subspan(index, 1) : bestLabels(call, kept[index].box);
            for (std::size_t row = index * rowsPerBox_; const Detection& detection : rows) {
                viewAs<DetectedBox>(call.outputs[0])[row] = boxes_.in(call.workspace)[detection.box];
                viewAs<float>(call.outputs[1])[row] = static_cast<float>(detection.label);
                viewAs<float>(call.outputs[2])[row++] = detection.score;
            }
        }
        viewAs<float>(call.outputs[3])[0] = static_cast<float>(kept.size());
    }

private:
    void checkOperands(const Operands& operands) const {
        require(operands.input(0).shape[0] == 1 && offsetsPerBox_ >= 4,
                "the boxes must be one batch with at least 4 values each, but are {}",
                operands.input(0).description());
        requireShape(operands.input(1), "the scores", {1, boxCount_, scoresPerBox_});
        requireShape(operands.input(2), "the anchors", {boxCount_, 4});
        require(mostOverlap_ > 0 && mostOverlap_ <= 1,
                "its option 'nms_iou_threshold' is {}, but must be above 0 and at most 1", mostOverlap_);
        const std::int64_t rows = std::int64_t{mostDetections_} * rowsPerBox_;
        require(operands.output(0).elements() / 4 >= rows && operands.output(1).elements() >= rows &&
                    operands.output(2).elements() >= rows && operands.output(3).elements() > 0,
                "its outputs are too small for {}", counted(rows, "detection"));
    }

    void decodeBoxes(const ForwardCall& call) const {
        for (std::int64_t index = 0; DetectedBox & box : boxes_.in(call.workspace)) {
            const auto offset = [&](std::int64_t part) {
                return double{
                           static_cast<float>(offsets_.real(call.inputs[0], index * offsetsPerBox_ + part))} /
                       scales_[part];
            };
            const auto anchor = [&](std::int64_t part) {
                return double{static_cast<float>(anchors_.real(call.inputs[2], index * 4 + part))};
            };
            for (const int axis : {0, 1}) {
                const auto centre = static_cast<float>(offset(axis) * anchor(axis + 2) + anchor(axis));
                const auto half = static_cast<float>(0.5 * std::exp(offset(axis + 2)) * anchor(axis + 2));
                box.least[axis] = centre - half;
                box.most[axis] = centre + half;
                if (half < 0) {
                    throw RunError(fmt::format("anchor {} has a negative size", index));
                }
            }
            ++index;
        }
    }

    [[nodiscard]] Detection detectionAt(const ForwardCall& call, std::int32_t box, std::int32_t label) const {
        const std::int64_t index = std::int64_t{box + 1} * scoresPerBox_ - classes_ + label;
        return {static_cast<float>(scores_.real(call.inputs[1], index)), label, box, label};
    }

    [[nodiscard]] std::span<const Detection> bestLabels(const ForwardCall& call, std::int32_t box) const {
        const std::span<Detection> labels = labels_.in(call.workspace);
        for (std::int32_t label = 0; label < classes_; ++label) {
            labels[label] = detectionAt(call, box, label);
        }
        const std::int32_t count = std::min(rowsPerBox_, classes_);
        std::partial_sort(labels.begin(), labels.begin() + count, labels.end());
        return labels.first(count);
    }

    /// Goes down the scores, and keeps each box that no kept one overlaps too much. They end up in front.
    [[nodiscard]] std::size_t suppress(const ForwardCall& call, std::span<Detection> candidates,
                                       std::size_t most) const {
        const std::span<const DetectedBox> boxes = boxes_.in(call.workspace);
        const auto end = std::remove_if(candidates.begin(), candidates.end(),
                                        [&](const Detection& one) { return !(one.score >= leastScore_); });
        std::sort(candidates.begin(), end);
        std::size_t kept = 0;
        for (auto next = candidates.begin(); next != end && kept < most; ++next) {
            const auto hides = [&](const Detection& better) {
                return intersectionOverUnion(boxes[better.box], boxes[next->box]) > mostOverlap_;
            };
            if (std::ranges::none_of(candidates.first(kept), hides)) {
                candidates[kept++] = *next;
            }
        }
        return kept;
    }

    /// The fast way: each box competes once, with its best score.
    [[nodiscard]] std::span<const Detection> bestOfAllClasses(const ForwardCall& call) const {
        const std::span<Detection> candidates = candidates_.in(call.workspace).first(boxCount_);
        for (std::int32_t box = 0; box < boxCount_; ++box) {
            candidates[box] = bestLabels(call, box).front();
            candidates[box].order = 0;
        }
        return candidates.first(suppress(call, candidates, mostDetections_));
    }

    /// The regular way: boxes suppress only those of their own class.
    [[nodiscard]] std::span<const Detection> bestOfEachClass(const ForwardCall& call) const {
        const std::span<Detection> all = candidates_.in(call.workspace);
        std::size_t kept = 0;
        for (std::int32_t label = 0; label < classes_; ++label) {
            const std::span<Detection> candidates = all.subspan(kept, boxCount_);
            for (std::int32_t box = 0; box < boxCount_; ++box) {
                candidates[box] = detectionAt(call, box, label);
            }
            const std::span<Detection> merged = all.first(kept + suppress(call, candidates, mostPerClass_));
            std::sort(merged.begin(), merged.end());
            kept = std::min<std::size_t>(merged.size(), mostDetections_);
        }
        return all.first(kept);
    }

    ElementAccess offsets_;
    ElementAccess scores_;
    ElementAccess anchors_;
    std::int32_t boxCount_;
    std::int32_t offsetsPerBox_;
    std::int32_t scoresPerBox_;
    std::int32_t classes_;
    std::int32_t mostDetections_;
    bool perClass_;
    float leastScore_;
    float mostOverlap_;
    std::int32_t mostPerClass_ = 0;
    std::int32_t rowsPerBox_ = 1;
    std::array<float, 4> scales_{};
    WorkspaceLayout layout_;
    WorkspaceArray<DetectedBox> boxes_;
    WorkspaceArray<Detection> candidates_;
    WorkspaceArray<Detection> labels_;
};

ForwardKernel prepareDetection(const Operands& operands) {
    const DetectionKernel kernel(operands, CustomOptions(*operands.op));
    return {kernel, kernel.workspace()};
}

}  // namespace

KernelRows detectionKernels() {
    return {{OpCode::CUSTOM, {prepareDetection, nullptr, "float32, int8, uint8"}, custom::detection}};
}

}  // namespace arenascope
