#pragma once

#include "core/planning/runtimes/tflm/model_needs.h"

// TFLite Micro allocates from both ends of its arena. The tail grows down from the end and is never freed. At
// the start lie, in turn, the list of scratch requests with temporary records above it, and finally the head.
// We list its allocations in their order and replay them.

namespace arenascope::tflm {

/// The arena, the head's buffers and the kernels' data all start on a multiple of this.
constexpr Bytes arenaAlignment{16};

/// The stages of AllocateTensors, after the allocator has been made.
enum class Stage : std::int8_t { Allocator, Records, Options, Init, Prepare, Planning, InputsAndOutputs };

enum class Area : std::int8_t {
    Tail,
    Requests,   ///< Sets the size of the list of scratch requests, and frees all that is temporary.
    Temporary,  ///< Above that list.
    Planner,    ///< The planner takes all that is left, and needs `bytes` of it.
    Head,       ///< Replaces all of the above but the tail. Its size comes from the plan.
};

struct Allocation {
    Stage stage = Stage::Allocator;
    Area area = Area::Tail;
    std::string_view cause;
    Bytes bytes;
    Bytes alignment{1};
    GraphIndex graph;  ///< With `op`, the operator that it is for; both are invalid if it is for none.
    OperatorIndex op;
};

/// The causes that TFLite Micro's RecordingMicroAllocator reports too.
namespace causes {
constexpr std::string_view tensorRecords = "tensor records";
constexpr std::string_view operatorRecords = "operator records";
constexpr std::string_view variableTensors = "variable tensors";
constexpr std::string_view descriptorLists = "lists of inputs and outputs";
constexpr std::string_view descriptors = "tensor descriptors";
constexpr std::string_view descriptorScales = "quantisation of descriptors";
}  // namespace causes

enum class AllocatorKind : std::int8_t {
    Plain,
    Split,      ///< With one buffer for the head and another for the tail.
    Recording,  ///< RecordingMicroAllocator.
};

/// The allocator's own objects. They come once, however many models use it.
std::vector<Allocation> allocatorObjects(const Device& device, AllocatorKind kind);

/// What one model adds to them. `head` is the size of its head, where that is known already.
std::vector<Allocation> allocationsOf(const ModelNeeds& needs, Bytes head = 0_B);

/// What must stay free between the head and the tail while the model runs. Few kernels need any.
Bytes descriptorsInInvoke(const ModelNeeds& needs);

/// The bytes that the planner needs for each buffer.
constexpr Bytes plannerRecord{40};

/// The two ends of an arena, as allocations fill them.
class Replay {
public:
    void apply(const Allocation& allocation);
    void apply(const std::vector<Allocation>& allocations);

    [[nodiscard]] Bytes tail() const { return tail_; }
    [[nodiscard]] Bytes head() const { return head_; }

    /// The smallest arena in which the last allocation reports no failure. This can be too little, as the
    /// tail is not checked against temporary records.
    [[nodiscard]] Bytes checkedNeed() const { return checkedNeed_; }

    /// The smallest arena in which all allocations so far have done no damage; not yet rounded.
    [[nodiscard]] Bytes need() const { return need_; }

    /// The same for the head's own buffer, if the tail lies in another.
    [[nodiscard]] Bytes needWithoutTail() const { return needWithoutTail_; }

private:
    Bytes tail_;
    Bytes head_;       ///< The largest of the models' heads, or 0 before the first.
    Bytes reserved_;   ///< The list of requests, or the head.
    Bytes temporary_;  ///< Where the temporary records end.
    Bytes checkedNeed_;
    Bytes need_;
    Bytes needWithoutTail_;
};

}  // namespace arenascope::tflm
