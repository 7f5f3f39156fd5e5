#pragma once

#include "core/base/certainty.h"
#include "core/ir/model.h"
#include "core/planning/finding.h"
#include "core/planning/options/plan_options.h"
#include "core/planning/step.h"

namespace arenascope {

struct Arena {
    std::string name;
    /// In the order that the runtime plans them. The planner's items are the claimed buffers, by rising id.
    std::vector<Event<BufferId>> events;

    /// For a runtime that counts uses down instead of working out lifetimes. A saved plan has none of it.
    struct Counting {
        struct Use {
            StepIndex step;
            BufferId buffer;
        };

        std::string planner;    ///< The runtime's function that counts for this arena.
        std::vector<Use> uses;  ///< In the order of counting, which need not be that of the steps.
        std::vector<StepIndex>
            causes;  ///< For each event, the step whose count makes it; invalid if none does.
    };
    Counting counting;

    Bytes blockHeader;
    bool plansOverlaps = false;   ///< The planner may use the buffers' overlaps.
    bool tiesLoopValues = false;  ///< The planner gives all that hold one loop value the same bytes.
    /// For an arena without events that repeats another: its buffers lie where their models lie, plus `copy`
    /// times that arena's size, and it is `copies` times as large.
    struct Mirror {
        struct Image {
            BufferId buffer;
            BufferId model;
            std::int32_t copy = 0;
        };
        ArenaIndex source;
        std::int32_t copies = 0;
        std::vector<Image> images;
    };
    std::optional<Mirror> mirror;

    /// What the device's own malloc makes of this arena, found by replaying the runtime's calls. The `heap`
    /// planner takes these offsets, and with them the arena has the size that the heap has grown to.
    struct MallocResult {
        struct Block {
            BufferId buffer;
            Bytes offset;
        };
        Bytes heapSize;
        std::vector<Block> blocks;  ///< One for each claimed buffer, by rising id.
    };
    std::optional<MallocResult> mallocResult;

    bool exact = true;
    /// For a size that leaves out what devices add: what any device needs at most. Less than this is no fit.
    Bytes mostOnADevice;
};

/// RAM that the runtime needs besides the planned buffers. TFLite Micro's lies in the same array as they do.
struct OutsidePart {
    struct Entry {
        std::string label;
        Bytes bytes;
        std::string cause;  ///< The label without the operator, so that entries can be summed up by it.
        GraphIndex graph;   ///< With `op`, the operator that needs the bytes; both invalid if none does.
        OperatorIndex op;
    };
    std::string name;
    Bytes bytes;
    bool exact = true;
    Sentence why;
    std::vector<Entry> entries;
    std::vector<BufferId> buffers;  ///< Those that it consists of, if they are worth drawing.
    /// The part borrows the arenas' space, so only what it needs beyond their total counts.
    bool borrowsArenas = false;
    /// If set, the part is the padding that brings the arenas and the earlier parts to a multiple of this.
    Bytes roundsTotalTo;
};

/// The two buffers that can stand in for a runtime's one block, so that they may lie in different banks.
struct SplitSizes {
    Bytes leastHeadPart;  ///< What start-up needs in the head's buffer, however small the head is.
    Bytes tailPart;
    Bytes alignment;  ///< Both sizes are multiples of this.

    [[nodiscard]] Bytes headPart(Bytes head) const {
        return alignUp(head > leastHeadPart ? head : leastHeadPart, alignment);
    }
};

/// onert-micro's own lists of tensor indexes, slot by slot.
struct SlotLists {
    std::vector<std::vector<TensorIndex>> alloc;
    std::vector<std::vector<TensorIndex>> free;
};

/// The file that a plan was made for.
struct Origin {
    std::string name;
    std::string sha256;  ///< Empty for a list of buffers.
    Bytes constantBytes;
    Bytes fileBytes;
    std::vector<Shape> inputShapes;  ///< Of one pass over the entry graph.
};

/// When each buffer exists, but not yet where.
struct Schedule {
    /// With the shapes that one pass has. Null for a list of buffers, and for a saved plan without its model.
    ModelPtr model;
    Origin origin;  ///< Filled only where there is no model to ask.
    GraphIndex entry = mainGraph;
    PlanOptions options;

    IndexedVector<StepIndex, Step> steps;
    IndexedVector<BufferId, Buffer> buffers;
    IndexedVector<ArenaIndex, Arena> arenas;
    IndexedVector<RoutineIndex, Routine> routines;
    std::vector<RoutineIndex> passes;  ///< One run is these, in order.

    std::optional<TrainingFormulas> training;
    std::vector<OutsidePart> outside;
    std::optional<SplitSizes> split;    ///< Absent if the runtime has no block that it can split.
    std::vector<Finding> findings;      ///< Those that only the runtime's rules can tell.
    std::vector<Sentence> assumptions;  ///< Sentences on what the sizes rest on, such as the kernels used.
    std::map<Phase, SlotLists> lists;
    /// The first steps in the order in which the runtime plans them, if it runs them in another.
    std::vector<StepIndex> planningOrder;
    /// For a generated program: its code and constants, which lie in flash in the place of the model's file.
    std::optional<Bytes> programBytes;

    /// The buffer that owns the bytes, at the end of a chain of aliases.
    [[nodiscard]] BufferId rootOf(BufferId buffer) const;

    /// Null for a buffer that holds no tensor, and without a model.
    [[nodiscard]] const Tensor* tensorOf(BufferId buffer) const;

    /// Null for a step of no operator, and without a model.
    [[nodiscard]] const Operator* operatorOf(const Step& step) const;

    /// The operand is a weight that its step trains: in an update, or in a backward step that stores no
    /// gradient.
    [[nodiscard]] bool isTrainedBy(const Step& step, const Operand& operand) const;
    /// "CONV_2D", "the backward of CONV_2D", "the loss".
    [[nodiscard]] std::string stepLabel(StepIndex step) const;
};

/// Events that follow the lifetimes of an arena's buffers exactly; an alias prolongs the lifetime of its
/// root. Within a step, claims come before releases, each by rising id.
std::vector<Event<BufferId>> eventsFromLifetimes(const Schedule& schedule, ArenaIndex arena);

/// The steps that use each buffer, rising, each once.
IndexedVector<BufferId, std::vector<StepIndex>> usesOfBuffers(const Schedule& schedule);

}  // namespace arenascope
