#pragma once

#include "core/planning/runtimes/onert_micro/heap_picture.h"
#include "core/planning/runtimes/onert_micro/simulated_malloc.h"

/// The calls of malloc and free that libstdc++'s containers make on a 32-bit CPU.
namespace arenascope::onert_micro {

/// A malloc, and the picture that is told of its calls if there is one.
struct WatchedMalloc {
    SimulatedMalloc malloc;
    HeapPicture* picture = nullptr;

    Chunk take(Bytes size, const BlockUse& use);
    Chunk take(Bytes size, const RecordKind& kind) { return take(size, BlockUse{.kind = &kind}); }

    /// Empties `chunk`. Does nothing if it is empty.
    void free(Chunk& chunk);
    void free(std::vector<Chunk>& chunks);

    void enter(StepIndex step) const;
};

/// A std::vector that is filled one element at a time. It takes a block of twice the size before it frees
/// the old one.
struct SimulatedVector {
    Chunk block;
    std::int64_t size = 0;

    void append(WatchedMalloc& heap, Bytes elementSize, const RecordKind& kind);
};

/// A std::unordered_map: a node for each key, and an array of buckets that grows but never shrinks.
class SimulatedMap {
public:
    SimulatedMap(WatchedMalloc& heap, Bytes nodeSize, const RecordKind& nodeKind)
        : heap_(&heap), nodeSize_(nodeSize), nodeKind_(&nodeKind) {}

    /// Keys are small numbers. `tensor` only labels the node.
    void add(std::int64_t key, TensorIndex tensor = {});
    void addKeys(std::int64_t count);
    void remove(std::int64_t key);
    [[nodiscard]] bool has(std::int64_t key) const;

    /// Frees the nodes and keeps the buckets.
    void clear();
    void destroy();

private:
    WatchedMalloc* heap_;
    Bytes nodeSize_;
    const RecordKind* nodeKind_;
    std::vector<Chunk> nodes_;  ///< By key.
    std::size_t size_ = 0;
    std::size_t bucketCount_ = 0;
    Chunk buckets_;
};

/// One of onert-micro's maps from a tensor's index to its block, with those blocks.
class TensorMap {
public:
    TensorMap(WatchedMalloc& heap, std::size_t tensors, const RecordKind& nodeKind);

    /// Takes the block, then the node. Does nothing for a tensor that is there.
    void allocate(TensorIndex tensor, Bytes size, BufferId buffer);
    void release(TensorIndex tensor);
    void releaseAll();
    [[nodiscard]] bool has(TensorIndex tensor) const { return nodes_.has(tensor.value); }

    /// `output` takes over the block of `input`, whose node is freed before the new one is taken.
    void rename(TensorIndex input, TensorIndex output);

    /// Takes over all blocks of `other`, whose nodes are freed after the new ones are taken.
    void takeOver(TensorMap& other);

private:
    WatchedMalloc* heap_;
    SimulatedMap nodes_;
    IndexedVector<TensorIndex, Chunk> blocks_;
};

}  // namespace arenascope::onert_micro
