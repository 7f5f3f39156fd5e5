#include "tests/support/flat_bytes.h"

namespace arenascope {

void FlatBytes::write(Position at, ConstData data) {
    bytes_.replace(at, read(at, data.size()).size(), asText(data));
}

void FlatBytes::link(Position at, Position target) {
    require(target > at, "a table lies inside the list that names it");
    set(at, static_cast<std::uint32_t>(target - at));
}

FlatBytes::Position FlatBytes::grow(std::size_t size, std::size_t alignment, std::size_t lead) {
    const Position start = alignUp(Bytes(end() + lead), Bytes(alignment)).count() - lead;
    bytes_.resize(start + size);
    view(asData(bytes_));
    return start;
}

FlatBytes::Position FlatBytes::addTable(const std::vector<std::uint16_t>& fields, std::size_t size) {
    const Position vtable = grow(4 + 2 * fields.size(), 2);
    set(vtable, static_cast<std::uint16_t>(4 + 2 * fields.size()));
    set(vtable + 2, static_cast<std::uint16_t>(size));
    write(vtable + 4, std::as_bytes(std::span(fields)));
    const Position table = grow(size, 4);
    set(table, static_cast<std::int32_t>(table - vtable));
    return table;
}

FlatBytes::Position FlatBytes::addVector(std::size_t count, std::size_t elementSize, std::size_t alignment) {
    const Position vector = grow(4 + count * elementSize + 1, alignment, 4);
    set(vector, static_cast<std::uint32_t>(count));
    return vector;
}

}  // namespace arenascope
