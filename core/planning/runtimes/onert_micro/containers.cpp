#include "core/planning/runtimes/onert_micro/containers.h"

#include <bit>
#include <utility>

#include "core/planning/runtimes/hash_order.h"

namespace arenascope::onert_micro {
namespace {

constexpr Bytes bucketSize{4};
constexpr Bytes tensorNodeSize{12};  // The next node, the tensor's index and the address of its block.

constexpr RecordKind bucketArray{
    "buckets", "One of the runtime's hash maps has grown to this array of buckets, and never shrinks again."};
constexpr RecordKind unreadTensor{"block",
                                  "The runtime allocates this tensor, though no kernel uses the block."};

}  // namespace

Chunk WatchedMalloc::take(Bytes size, const BlockUse& use) {
    const Chunk chunk = malloc.take(size);
    if (picture != nullptr) {
        picture->take(chunk, malloc.dataOffsetOf(chunk), size, use);
    }
    return chunk;
}

void WatchedMalloc::free(Chunk& chunk) {
    if (!chunk.exists()) {
        return;
    }
    if (picture != nullptr) {
        picture->free(malloc.dataOffsetOf(chunk));
    }
    malloc.free(std::exchange(chunk, {}));
}

void WatchedMalloc::free(std::vector<Chunk>& chunks) {
    for (Chunk& chunk : chunks) {
        free(chunk);
    }
}

void WatchedMalloc::enter(StepIndex step) const {
    if (picture != nullptr) {
        picture->enter(step);
    }
}

void SimulatedVector::append(WatchedMalloc& heap, Bytes elementSize, const RecordKind& kind) {
    if (size == 0 || std::has_single_bit(static_cast<std::uint64_t>(size))) {
        Chunk old = std::exchange(block, heap.take(elementSize * std::max<std::int64_t>(size * 2, 1), kind));
        heap.free(old);
    }
    ++size;
}

void SimulatedMap::add(std::int64_t key, TensorIndex tensor) {
    if (has(key)) {
        return;
    }
    nodes_.resize(std::max(std::ssize(nodes_), key + 1));
    nodes_[key] = heap_->take(nodeSize_, {.kind = nodeKind_, .tensor = tensor});
    if (++size_ > bucketCount_) {
        bucketCount_ = nextBucketCount(bucketCount_);
        const Bytes size = bucketSize * static_cast<std::int64_t>(bucketCount_);
        Chunk old = std::exchange(buckets_, heap_->take(size, bucketArray));
        heap_->free(old);
    }
}

void SimulatedMap::addKeys(std::int64_t count) {
    for (std::int64_t added = 0; added < count; ++added) {
        add(std::ssize(nodes_));
    }
}

void SimulatedMap::remove(std::int64_t key) {
    if (has(key)) {
        heap_->free(nodes_[key]);
        --size_;
    }
}

bool SimulatedMap::has(std::int64_t key) const {
    return key >= 0 && key < std::ssize(nodes_) && nodes_[key].exists();
}

void SimulatedMap::clear() {
    heap_->free(nodes_);
    nodes_.clear();
    size_ = 0;
}

void SimulatedMap::destroy() {
    clear();
    heap_->free(buckets_);
    bucketCount_ = 0;
}

TensorMap::TensorMap(WatchedMalloc& heap, std::size_t tensors, const RecordKind& nodeKind)
    : heap_(&heap), nodes_(heap, tensorNodeSize, nodeKind), blocks_(tensors) {}

void TensorMap::allocate(TensorIndex tensor, Bytes size, BufferId buffer) {
    if (!has(tensor)) {
        blocks_[tensor] = heap_->take(size, {.kind = &unreadTensor, .tensor = tensor, .buffer = buffer});
        nodes_.add(tensor.value, tensor);
    }
}

void TensorMap::release(TensorIndex tensor) {
    heap_->free(blocks_[tensor]);
    nodes_.remove(tensor.value);
}

void TensorMap::releaseAll() {
    heap_->free(blocks_);
    nodes_.clear();
}

void TensorMap::rename(TensorIndex input, TensorIndex output) {
    const Chunk block = std::exchange(blocks_[input], {});
    nodes_.remove(input.value);
    release(output);
    blocks_[output] = block;
    nodes_.add(output.value, output);
}

void TensorMap::takeOver(TensorMap& other) {
    for (const TensorIndex tensor : blocks_.indexes()) {
        if (other.has(tensor)) {
            blocks_[tensor] = std::exchange(other.blocks_[tensor], {});
            nodes_.add(tensor.value, tensor);
        }
    }
    other.nodes_.clear();
}

}  // namespace arenascope::onert_micro
