#pragma once

#include "core/planning/streaming/row_problem.h"

namespace arenascope {

/// Where the windows lie while an order runs. They keep their order in the arena, so that they can be moved
/// in place. A window grows at its top and shrinks at its bottom, so an output is put just below its input,
/// and the free bytes come up between them.
class WindowLayout {
public:
    struct Block {
        ValueIndex value;  ///< Invalid for a layer's sums or scratch.
        LayerIndex layer;  ///< Whose sums or scratch it is.
        ByteRange held;
        Bytes offset;

        [[nodiscard]] Bytes end() const { return offset + held.size(); }
    };

    /// It starts with the caller's inputs. `span` has room for them, and for every call that follows.
    WindowLayout(const RowProblem& problem, ByteRange span);

    /// Drops what nothing needs any more, and makes room for the call's rows, sums and scratch. `growsAgain`
    /// says that the output's window is still there at the layer's next call.
    void prepare(const RowState& state, RowCall call, Bytes scratch, bool growsAgain);

    /// By rising offset.
    [[nodiscard]] const std::vector<Block>& blocks() const { return blocks_; }

private:
    [[nodiscard]] ByteRange gapBelow(std::size_t position) const;
    [[nodiscard]] std::size_t positionOf(ValueIndex value) const;
    void dropFinished(const RowState& state);
    /// Moves the fewest bytes that widen the gap below that position to `size`.
    void widenGap(std::size_t position, Bytes size, Bytes alignment);
    void insert(Block block, std::size_t preferred, bool staysThere);

    const RowProblem& problem_;
    ByteRange span_;
    std::vector<Block> blocks_;
};

}  // namespace arenascope
