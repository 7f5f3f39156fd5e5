#pragma once

#include <cstdlib>

#include "core/planning/plan.h"

namespace arenascope {

/// The bytes behind a plan: its arenas, and a block of the host's for each buffer that lies in none.
class BufferMemory {
public:
    /// Refuses to take more than `limit`. Unless `lentArena` is empty, the first arena lies in it.
    BufferMemory(const Plan& plan, Bytes limit, MutableData lentArena = {});

    /// `size` bytes from the buffer's address, checked against its arena. A dynamic buffer grows to fit, and
    /// then loses its content.
    MutableData writable(BufferId buffer, Bytes size);
    [[nodiscard]] ConstData readable(BufferId buffer, Bytes size) const;

    MutableData arena(ArenaIndex index);
    /// How many bytes `readable` can give.
    [[nodiscard]] Bytes reach(BufferId buffer) const { return Bytes(tails_[roots_[buffer]].size()); }

    [[nodiscard]] Bytes allocated() const { return allocated_; }

    /// The buffers whose values last from run to run: state, and weights that are copied or trained.
    [[nodiscard]] const std::vector<BufferId>& carried() const { return carried_; }
    [[nodiscard]] bool isTrained(BufferId buffer) const { return trained_[buffer]; }

    void resetCarried();
    [[nodiscard]] std::vector<std::byte> saveCarried() const;
    void restoreCarried(ConstData saved);

    [[nodiscard]] const std::map<BufferId, Bytes>& dynamicSizes() const { return dynamicSizes_; }
    void forgetDynamicSizes() { dynamicSizes_.clear(); }

private:
    struct FreeBlock {
        void operator()(std::byte* start) const { std::free(start); }
    };
    using Block = std::unique_ptr<std::byte, FreeBlock>;

    MutableData allocate(Block& block, Bytes size);
    void bind(BufferId root);
    void requireReach(BufferId buffer, Bytes size) const;

    const Plan& plan_;
    IndexedVector<BufferId, BufferId> roots_;
    IndexedVector<ArenaIndex, Block> arenas_;
    MutableData lentArena_;
    IndexedVector<BufferId, Block> blocks_;
    IndexedVector<BufferId, ConstData>
        tails_;  ///< From each root's address to the end of its arena or block.
    IndexedVector<BufferId, bool> trained_;
    std::vector<BufferId> carried_;
    std::map<BufferId, Bytes> dynamicSizes_;
    Bytes limit_;
    Bytes allocated_;
};

}  // namespace arenascope
