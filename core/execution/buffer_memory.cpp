#include "core/execution/buffer_memory.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/planning/checking/lifetimes.h"

namespace arenascope {

BufferMemory::BufferMemory(const Plan& plan, Bytes limit, MutableData lentArena)
    : plan_(plan),
      roots_(rootsOf(plan.schedule)),
      arenas_(plan.arenas.size()),
      lentArena_(lentArena),
      blocks_(roots_.size()),
      tails_(roots_.size()),
      trained_(roots_.size()),
      limit_(limit) {
    for (const Step& step : plan.schedule.steps) {
        for (const Operand& operand : step.operands) {
            if (plan.schedule.isTrainedBy(step, operand)) {
                trained_[operand.buffer] = true;
            }
        }
    }
    for (const ArenaIndex arena : arenas_.indexes()) {
        if (arena != ArenaIndex(0) || lentArena.empty()) {
            allocate(arenas_[arena], plan.arenas[arena].bytes);
        } else {
            require(lentArena.size() >= plan.arenas[arena].bytes.count(), "the lent arena is too small");
        }
    }
    for (const BufferId id : roots_.indexes()) {
        if (roots_[id] == id) {
            bind(id);
        }
    }
    resetCarried();
}

MutableData BufferMemory::allocate(Block& block, Bytes size) {
    require(size <= limit_ - allocated_, "running it takes more than the limit of {}", roundedSize(limit_));
    // calloc's pages cost nothing until a kernel touches them.
    block.reset(static_cast<std::byte*>(std::calloc(std::max<std::size_t>(size.count(), 1), 1)));
    require(block != nullptr, "this computer cannot give {} for the run", roundedSize(size));
    allocated_ += size;
    return {block.get(), size.count()};
}

MutableData BufferMemory::arena(ArenaIndex index) {
    return {arenas_[index] ? arenas_[index].get() : lentArena_.data(), plan_.arenas[index].bytes.count()};
}

void BufferMemory::bind(BufferId root) {
    const Buffer& buffer = plan_.schedule.buffers[root];
    const Tensor* tensor = plan_.schedule.tensorOf(root);
    if (buffer.arena.valid()) {
        tails_[root] = arena(buffer.arena).subspan(plan_.offsets[root].count());
    } else if (buffer.storage == Storage::Constant && !trained_[root]) {
        tails_[root] = tensor != nullptr ? tensor->data : ConstData();
    } else if (buffer.storage != Storage::Dynamic && buffer.storage != Storage::Missing) {
        tails_[root] = allocate(blocks_[root], buffer.size);
    }
    if (buffer.storage == Storage::Carried || trained_[root]) {
        carried_.push_back(root);
    }
}

void BufferMemory::requireReach(BufferId buffer, Bytes size) const {
    if (size <= reach(buffer)) {
        return;
    }
    const std::string& key = plan_.schedule.buffers[buffer].key;
    throw RunError(reach(buffer) == 0_B ? fmt::format("{} has no block", key)
                                        : fmt::format("{} needs {} bytes, and its block ends after {}", key,
                                                      size, reach(buffer)));
}

ConstData BufferMemory::readable(BufferId buffer, Bytes size) const {
    requireReach(buffer, size);
    return tails_[roots_[buffer]].first(size.count());
}

MutableData BufferMemory::writable(BufferId buffer, Bytes size) {
    const BufferId root = roots_[buffer];
    const Buffer& owner = plan_.schedule.buffers[root];
    if (owner.storage == Storage::Dynamic && !owner.arena.valid()) {
        dynamicSizes_[buffer] = std::max(dynamicSizes_[buffer], size);
        if (size > reach(root)) {
            allocated_ -= reach(root);
            tails_[root] = {};
            tails_[root] = allocate(blocks_[root], size);
        }
    } else if (!owner.arena.valid() && !blocks_[root] && owner.storage == Storage::Constant) {
        throw RunError(fmt::format("{} lies in the model, and cannot be written", owner.key));
    } else if (size > owner.size && plan_.schedule.tensorOf(buffer) != nullptr &&
               plan_.schedule.tensorOf(buffer)->dynamic) {
        throw RunError(fmt::format("{} needs {} bytes in this run, but the plan gave it the file's {}",
                                   owner.key, size, owner.size));
    }
    const ConstData bytes = readable(buffer, size);
    return {const_cast<std::byte*>(bytes.data()), bytes.size()};
}

void BufferMemory::resetCarried() {
    for (const BufferId id : carried_) {
        const Buffer& buffer = plan_.schedule.buffers[id];
        const Tensor* tensor = plan_.schedule.tensorOf(id);
        const MutableData bytes = writable(id, buffer.size);
        // An int8 state's zero is its zero point.
        const bool hasZeroPoint = buffer.role == Role::State && tensor != nullptr &&
                                  tensor->type == ElementType::Int8 &&
                                  !tensor->quantization.zeroPoints.empty();
        std::ranges::fill(bytes,
                          static_cast<std::byte>(hasZeroPoint ? tensor->quantization.zeroPoints[0] : 0));
        if (tensor != nullptr && (buffer.role == Role::Weight || buffer.role == Role::State)) {
            std::ranges::copy(tensor->data.first(std::min(tensor->data.size(), bytes.size())), bytes.begin());
        }
    }
}

std::vector<std::byte> BufferMemory::saveCarried() const {
    std::vector<std::byte> saved;
    for (const BufferId id : carried_) {
        const ConstData bytes = readable(id, plan_.schedule.buffers[id].size);
        saved.insert(saved.end(), bytes.begin(), bytes.end());
    }
    return saved;
}

void BufferMemory::restoreCarried(ConstData saved) {
    for (const BufferId id : carried_) {
        const MutableData bytes = writable(id, plan_.schedule.buffers[id].size);
        std::ranges::copy(saved.first(bytes.size()), bytes.begin());
        saved = saved.subspan(bytes.size());
    }
}

}  // namespace arenascope
