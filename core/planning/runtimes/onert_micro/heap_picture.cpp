#include "core/planning/runtimes/onert_micro/heap_picture.h"

#include <algorithm>

#include "core/planning/buffer_lists.h"
#include "core/planning/checking/lifetimes.h"

namespace arenascope::onert_micro {
namespace {

using PlacedBlock = Arena::MallocResult::Block;

/// Looks, at the time when `placed` is allocated, for a lower hole that only records keep it out of.
std::optional<Finding> splitHoleBelow(const PlacedBlock& placed, const Schedule& schedule,
                                      const std::vector<PlacedBlock>& byOffset, const auto& lifetimes) {
    const Buffer& tensor = schedule.buffers[placed.buffer];
    const Bytes withHeaders = tensor.size + schedule.arenas[tensor.arena].blockHeader * 2;
    Bytes holeStart;
    Bytes pieceStart;
    Bytes largestPiece;
    std::vector<BufferId> records;
    for (const auto& [id, offset] : byOffset) {
        const auto [first, last] = lifetimes[id];
        if (first >= tensor.first || last < tensor.first || offset > placed.offset) {
            continue;
        }
        largestPiece = std::max(largestPiece, offset - pieceStart);
        pieceStart = offset + schedule.buffers[id].size;
        // What lasts for the whole run ends a hole as a tensor does.
        if (schedule.buffers[id].role == Role::Bookkeeping && first.valid()) {
            records.push_back(id);
            continue;
        }
        if (!records.empty() && offset - holeStart >= withHeaders && largestPiece < withHeaders) {
            const std::string message = fmt::format(
                "{} ({}) lies at offset {}. Between offsets {} and {} there would be room for it, but the "
                "runtime's own {} ({}) split{} that hole.",
                tensor.key, counted(tensor.size.value, "byte"), groupedDigits(placed.offset.value),
                groupedDigits(holeStart.value), groupedDigits(offset.value), keysText(schedule, records),
                counted(sizeOfAll(schedule, records).value, "byte"), records.size() == 1 ? "s" : "");
            return Finding{Level::Note, FindingKind::SplitHole, message, records, tensor.first};
        }
        holeStart = pieceStart;
        largestPiece = 0_B;
        records.clear();
    }
    return std::nullopt;
}

}  // namespace

void HeapPicture::enter(StepIndex step) {
    if (isShown_ && step != now_) {
        now_ = step;
        endedInThisStep_.clear();
    }
}

void HeapPicture::take(Chunk chunk, Bytes offset, Bytes size, const BlockUse& use) {
    Block block{.chunk = chunk, .offset = offset, .size = size, .use = use, .first = now_};
    auto earlier = endedInThisStep_.lower_bound(offset);
    if (earlier != endedInThisStep_.begin() && ended_[std::prev(earlier)->second].end() > offset) {
        --earlier;
    }
    while (earlier != endedInThisStep_.end() && earlier->first < block.end()) {
        if (Block& other = ended_[earlier->second]; other.isRecord()) {
            other.last = now_ - 1;
            earlier = endedInThisStep_.erase(earlier);
        } else {
            block.first = now_ + 1;
            ++earlier;
        }
    }
    live_[offset] = block;
}

void HeapPicture::free(Bytes offset) {
    Block block = live_.extract(offset).mapped();
    block.last = now_;
    if (isShown_ && (block.first <= now_ || !block.isRecord())) {
        endedInThisStep_[offset] = ended_.size();
        ended_.push_back(block);
    }
}

void HeapPicture::joinNeighbours() {
    std::ranges::sort(ended_, {},
                      [](const Block& block) { return std::tuple(block.first, block.last, block.offset); });
    std::vector<Block> joined;
    for (const Block& block : ended_) {
        Block* below = joined.empty() ? nullptr : &joined.back();
        if (below != nullptr && block.isRecord() && below->isRecord() && below->use.kind == block.use.kind &&
            below->first == block.first && below->last == block.last && !block.use.tensor.valid() &&
            below->chunk.end() == block.chunk.start) {
            below->size = block.end() - below->offset;
            below->chunk.size += block.chunk.size;
            ++below->count;
        } else {
            joined.push_back(block);
        }
    }
    ended_ = std::move(joined);
}

void HeapPicture::addTo(ScheduleBuilder& builder, ArenaIndex arena, Bytes heapSize, Bytes alignment) && {
    for (auto& [offset, block] : live_) {
        block.last = builder.lastStep();
        ended_.push_back(block);
    }
    std::erase_if(ended_, [](const Block& block) {
        return block.isRecord() && (block.last < block.first || !block.last.valid());
    });
    joinNeighbours();
    Schedule& schedule = builder.schedule();
    std::map<BufferId, Bytes> offsets;
    for (std::int32_t records = 0; const Block& block : ended_) {
        if (!block.isRecord()) {
            offsets[block.use.buffer] = block.offset;
            continue;
        }
        std::string name = block.use.kind->name;
        if (block.use.tensor.valid()) {
            name += fmt::format(" for t{}", block.use.tensor);
        } else if (block.count > 1) {
            name += fmt::format(" ({} blocks)", groupedDigits(block.count));
        }
        const BufferId id = builder.addBuffer({.key = fmt::format("rec{}", records++),
                                               .name = std::move(name),
                                               .role = Role::Bookkeeping,
                                               .size = block.size,
                                               .alignment = alignment,
                                               .arena = arena,
                                               .first = block.first,
                                               .last = block.last,
                                               .graph = schedule.entry,
                                               .rule = block.use.kind->why});
        offsets[id] = block.offset;
    }
    Arena::MallocResult result{.heapSize = heapSize};
    for (const BufferId id : schedule.buffers.indexes()) {
        const Buffer& buffer = schedule.buffers[id];
        if (buffer.arena != arena || buffer.aliasOf().valid()) {
            continue;
        }
        // A model that the runtime refuses can have buffers that no real run allocates. They go on top.
        const auto [entry, added] = offsets.emplace(id, alignUp(result.heapSize, buffer.alignment));
        result.heapSize = std::max(result.heapSize, entry->second + buffer.size);
        result.blocks.push_back({id, entry->second});
    }
    schedule.arenas[arena].mallocResult = std::move(result);
    schedule.arenas[arena].events = eventsFromLifetimes(schedule, arena);
}

void noteSplitHole(Schedule& schedule, ArenaIndex arena) {
    // Smaller tensors hardly change the size of the heap.
    constexpr std::size_t largestExamined = 16;
    constexpr std::int64_t leastShareOfLargest = 4;
    const auto sizeOfBlock = [&](const PlacedBlock& block) {
        const Buffer& buffer = schedule.buffers[block.buffer];
        return buffer.role == Role::Bookkeeping ? 0_B : buffer.size;
    };
    std::vector<PlacedBlock> byOffset = schedule.arenas[arena].mallocResult->blocks;
    std::vector<PlacedBlock> bySize = byOffset;
    std::ranges::stable_sort(byOffset, {}, &PlacedBlock::offset);
    std::ranges::stable_sort(bySize, std::greater{}, sizeOfBlock);
    const auto lifetimes = lifetimesOfRoots(schedule, rootsOf(schedule));
    for (const PlacedBlock& block : std::span(bySize).first(std::min(bySize.size(), largestExamined))) {
        if (sizeOfBlock(block) * leastShareOfLargest <= sizeOfBlock(bySize.front())) {
            return;
        }
        if (auto finding = splitHoleBelow(block, schedule, byOffset, lifetimes)) {
            schedule.findings.push_back(std::move(*finding));
            return;
        }
    }
}

}  // namespace arenascope::onert_micro
