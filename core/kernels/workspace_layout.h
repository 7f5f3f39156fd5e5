#pragma once

#include "core/base/error.h"
#include "core/base/limits.h"

namespace arenascope {

/// `rows` times `columns`, for an array that a kernel is about to make. Fails if that, with what is `taken`
/// already, passes the limit for a run.
template <typename T>
std::size_t hostArrayLength(std::int64_t rows, std::int64_t columns = 1, Bytes taken = {}) {
    const std::int64_t room = (limits::runMemory - taken).value / static_cast<std::int64_t>(sizeof(T));
    std::int64_t count = 0;
    if (__builtin_mul_overflow(rows, columns, &count) || count > room) {
        fail("the kernel would need more than {} of host scratch", roundedSize(limits::runMemory));
    }
    return static_cast<std::size_t>(count);
}

/// An array inside a call's workspace.
template <typename T>
struct WorkspaceArray {
    Bytes offset{};
    std::size_t count = 0;

    [[nodiscard]] std::span<T> in(MutableData workspace) const {
        return viewAs<T>(workspace.subspan(offset.count(), count * sizeof(T)));
    }
};

/// Shares out a kernel's workspace while the kernel is prepared.
class WorkspaceLayout {
public:
    /// Room for `rows` times `columns` elements, on a cache line of its own.
    template <typename T>
    WorkspaceArray<T> reserve(std::int64_t rows, std::int64_t columns = 1) {
        const WorkspaceArray<T> array{size_, hostArrayLength<T>(rows, columns, size_)};
        size_ = alignUp(size_ + Bytes(array.count * sizeof(T)), 64_B);
        return array;
    }

    [[nodiscard]] Bytes size() const { return size_; }

private:
    Bytes size_;
};

}  // namespace arenascope
