#pragma once

#include "core/model_file/flat_view.h"

namespace arenascope {

/// A copy of a flatbuffer, for changes that its generated code cannot make.
class FlatBytes : public FlatView {
public:
    explicit FlatBytes(ConstData bytes = {}) : bytes_(asText(bytes)) { view(asData(bytes_)); }
    FlatBytes(const FlatBytes&) = delete;
    FlatBytes& operator=(const FlatBytes&) = delete;

    [[nodiscard]] const std::string& text() const { return bytes_; }

    void write(Position at, ConstData data);

    template <typename T>
    void set(Position at, T value) {
        write(at, std::as_bytes(std::span(&value, 1)));
    }

    void link(Position at, Position target);

    /// Adds `size` zero bytes such that the one `lead` bytes into them is aligned.
    Position grow(std::size_t size, std::size_t alignment, std::size_t lead = 0);

    /// Adds a table of zeroes with its fields at the given distances from its start, 0 for an absent one.
    Position addTable(const std::vector<std::uint16_t>& fields, std::size_t size);

    /// Adds a vector of zeroes, and a terminator for a string.
    Position addVector(std::size_t count, std::size_t elementSize, std::size_t alignment = 4);

private:
    std::string bytes_;
};

}  // namespace arenascope
