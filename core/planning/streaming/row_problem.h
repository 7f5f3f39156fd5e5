#pragma once

#include "core/devices/device.h"
#include "core/kernels/rows/row_program.h"
#include "core/planning/streaming/kernel_choice.h"

namespace arenascope {

// The search for an order of rows. A 3x3 convolution A of four rows, and a 3x3 convolution B of that:
//
//     call          A0  A1  B0  A2  B1  A3  B2  B3
//     window of A   0   01  01  012 012 123 123 23
//
// An order is a list of calls. A value's window holds its bytes from the first that a reader still needs to
// the last that has been made. Windows are moved aside for each other, so the arena is the most bytes that
// they hold in one call, with that call's scratch.

/// A layer, as far as the order is concerned. It works in units: rows, or several if it has very many.
struct RowTask {
    /// Each list is by the number of units done.
    struct Read {
        ValueIndex value;
        LayerIndex producer;
        std::vector<Bytes> from;          ///< The first byte that it still needs.
        std::vector<std::int32_t> needs;  ///< The producer's units that must be done.
    };

    std::int32_t units = 1;
    std::int32_t rowsInUnit = 1;
    ValueIndex output;        ///< Invalid if it writes a variable.
    std::vector<Bytes> made;  ///< By the number of units done.
    Bytes sums;
    ScratchNeed scratch;
    std::vector<Read> reads;
    std::vector<LayerIndex> readers;
    /// By the units in a call: its instructions with the least scratch, and with all that it wants.
    std::vector<std::int64_t> slow;
    std::vector<std::int64_t> fast;
};

/// The next so many units of a layer.
struct RowCall {
    LayerIndex layer;
    std::int32_t units = 1;
};

using RowOrder = std::vector<RowCall>;

struct RowProblem {
    RowProblem(const RowProgram& program, const Device& device);

    [[nodiscard]] Range rowsOf(LayerIndex layer, Range units) const;

    const RowProgram& program;
    IndexedVector<LayerIndex, RowTask> tasks;
    IndexedVector<ValueIndex, std::vector<std::pair<LayerIndex, const RowTask::Read*>>> uses;
    Bytes inputs;  ///< What the caller fills before the first call.
};

/// Every window starts on a word, since it may hold floats.
constexpr Bytes windowAlignment{4};

/// How far each layer has got, and what the windows hold.
class RowState {
public:
    /// Sizes are rounded up to `grain`, a power of two.
    explicit RowState(const RowProblem& problem, Bytes grain = windowAlignment);

    [[nodiscard]] std::int32_t done(LayerIndex layer) const { return done_[layer]; }
    [[nodiscard]] std::int32_t left(LayerIndex layer) const {
        return problem_.tasks[layer].units - done_[layer];
    }
    [[nodiscard]] Bytes live() const { return live_; }
    [[nodiscard]] ByteRange windowOf(ValueIndex value) const;

    /// The layer has so many units left, and its inputs for them exist.
    [[nodiscard]] bool allows(RowCall call) const;
    /// The bytes in use while the call runs, without its scratch.
    [[nodiscard]] Bytes during(RowCall call) const;
    /// The same with the scratch that it cannot do without.
    [[nodiscard]] Bytes needOf(RowCall call) const {
        return during(call) + problem_.tasks[call.layer].scratch.least;
    }

    void run(RowCall call) { advance(call.layer, call.units); }
    void undo(RowCall call) { advance(call.layer, -call.units); }
    void undo(std::span<const RowCall> calls);

private:
    [[nodiscard]] Bytes rounded(Bytes size) const {
        return Bytes((size.value + grain_.value - 1) & -grain_.value);
    }
    [[nodiscard]] Bytes sumsOf(LayerIndex layer) const;
    void advance(LayerIndex layer, std::int32_t units);
    void measure(ValueIndex value);

    const RowProblem& problem_;
    Bytes grain_;
    IndexedVector<LayerIndex, std::int32_t> done_;
    IndexedVector<ValueIndex, Bytes> held_;
    Bytes live_;
};

/// The arena that the order needs.
Bytes peakOf(const RowProblem& problem, const RowOrder& order, Bytes grain = windowAlignment);

}  // namespace arenascope
