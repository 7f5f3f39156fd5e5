#include "core/planning/streaming/window_layout.h"

#include <algorithm>

namespace arenascope {
namespace {

Bytes alignDown(Bytes offset) {
    return offset / windowAlignment.value * windowAlignment.value;
}

}  // namespace

WindowLayout::WindowLayout(const RowProblem& problem, ByteRange span) : problem_(problem), span_(span) {
    Bytes offset = span.end - problem.inputs;
    for (const ValueIndex input : problem.program.inputs) {
        if (const RowValue& value = problem.program.values[input]; !value.producer.valid()) {
            blocks_.push_back({input, {}, {0_B, value.size}, offset});
            offset += alignUp(value.size, windowAlignment);
        }
    }
}

ByteRange WindowLayout::gapBelow(std::size_t position) const {
    return {position > 0 ? blocks_[position - 1].end() : span_.begin,
            position < blocks_.size() ? blocks_[position].offset : span_.end};
}

std::size_t WindowLayout::positionOf(ValueIndex value) const {
    return std::ranges::find(blocks_, value, &Block::value) - blocks_.begin();
}

void WindowLayout::dropFinished(const RowState& state) {
    for (Block& block : blocks_) {
        if (block.value.valid()) {
            const ByteRange held = state.windowOf(block.value);
            block.offset += held.begin - block.held.begin;
            block.held = held;
        } else if (problem_.tasks[block.layer].sums == 0_B || state.left(block.layer) == 0) {
            block.held = {};
        }
    }
    std::erase_if(blocks_, [](const Block& block) { return block.held.empty(); });
}

void WindowLayout::widenGap(std::size_t position, Bytes size, Bytes alignment) {
    // By the number of blocks that are packed away from the gap: its edge, and the bytes that this moves.
    struct Packing {
        Bytes edge;
        Bytes moved;
    };
    std::vector<Packing> below{{gapBelow(position).begin}};
    for (Bytes packed; below.size() <= position;) {
        const Bytes length = blocks_[position - below.size()].held.size();
        packed += below.size() == 1 ? length : alignUp(length, windowAlignment);
        below.push_back({alignUp(gapBelow(position - below.size()).begin, windowAlignment) + packed, packed});
    }
    std::vector<Packing> above{{gapBelow(position).end}};
    for (Bytes packed; position + above.size() <= blocks_.size();) {
        packed += alignUp(blocks_[position + above.size() - 1].held.size(), windowAlignment);
        above.push_back({alignDown(gapBelow(position + above.size()).end) - packed, packed});
    }

    std::size_t down = below.size() - 1;
    std::size_t up = above.size() - 1;
    for (std::size_t lower = below.size(), upper = 0; lower-- > 0;) {
        while (upper < above.size() && above[upper].edge - alignUp(below[lower].edge, alignment) < size) {
            ++upper;
        }
        if (upper < above.size() &&
            below[lower].moved + above[upper].moved <= below[down].moved + above[up].moved) {
            down = lower;
            up = upper;
        }
    }
    for (std::size_t at = position - down; at < position; ++at) {
        blocks_[at].offset = alignUp(gapBelow(at).begin, windowAlignment);
    }
    for (std::size_t at = position + up; at-- > position;) {
        blocks_[at].offset = alignDown(gapBelow(at + 1).end - blocks_[at].held.size());
    }
}

void WindowLayout::insert(Block block, std::size_t preferred, bool staysThere) {
    const Bytes size = block.held.size();
    const auto fits = [&](std::size_t position) {
        return alignUp(gapBelow(position).begin, windowAlignment) + size <= gapBelow(position).end;
    };
    std::size_t position = preferred;
    for (std::size_t other = 0; other <= blocks_.size() && !staysThere && !fits(position); ++other) {
        position = fits(other) ? other : position;
    }
    if (!fits(position)) {
        widenGap(position, size, windowAlignment);
    }
    // Above its input it goes to the far end too, so that the input's bytes will join the gap.
    const ByteRange gap = gapBelow(position);
    block.offset = position > preferred ? alignDown(gap.end - size) : alignUp(gap.begin, windowAlignment);
    blocks_.insert(blocks_.begin() + static_cast<std::ptrdiff_t>(position), block);
}

void WindowLayout::prepare(const RowState& state, RowCall call, Bytes scratch, bool growsAgain) {
    dropFinished(state);
    const RowTask& task = problem_.tasks[call.layer];
    const std::int32_t done = state.done(call.layer);
    std::size_t belowInputs = blocks_.size();
    for (const RowTask::Read& read : task.reads) {
        belowInputs = read.value.valid() ? std::min(belowInputs, positionOf(read.value)) : belowInputs;
    }
    if (const ByteRange made{task.made[done], task.made[done + call.units]};
        task.output.valid() && !made.empty()) {
        if (const std::size_t position = positionOf(task.output); position < blocks_.size()) {
            if (gapBelow(position + 1).size() < made.size()) {
                widenGap(position + 1, made.size(), 1_B);
            }
            blocks_[position].held.end = made.end;
        } else {
            insert({task.output, {}, made}, belowInputs, growsAgain);
        }
        belowInputs = positionOf(task.output) + 1;
    }
    if (const Bytes own = done == 0 && call.units < task.units ? task.sums + scratch : scratch; own > 0_B) {
        insert({{}, call.layer, {0_B, own}}, belowInputs, false);
    }
}

}  // namespace arenascope
