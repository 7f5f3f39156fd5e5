#include "core/model_file/flat_bytes.h"

namespace arenascope {

ConstData FlatBytes::read(Position at, std::size_t size) const {
    if (at > end() || size > end() - at) {
        fail("an offset points to byte {} of {}", at, end());
    }
    return asData(bytes_).subspan(at, size);
}

void FlatBytes::write(Position at, ConstData data) {
    bytes_.replace(at, read(at, data.size()).size(), asText(data));
}

void FlatBytes::link(Position at, Position target) {
    require(target > at, "a table lies inside the list that names it");
    set(at, static_cast<std::uint32_t>(target - at));
}

FlatBytes::Position FlatBytes::vtableOf(Position table) const {
    return static_cast<Position>(static_cast<std::int64_t>(table) - get<std::int32_t>(table));
}

int FlatBytes::fieldCount(Position table) const {
    return get<std::uint16_t>(vtableOf(table)) / 2 - 2;
}

std::optional<FlatBytes::Position> FlatBytes::field(Position table, int number) const {
    if (number >= fieldCount(table)) {
        return std::nullopt;
    }
    const auto distance = get<std::uint16_t>(vtableOf(table) + 4 + 2 * static_cast<std::size_t>(number));
    return distance == 0 ? std::nullopt : std::optional(table + distance);
}

FlatBytes::Elements FlatBytes::elements(Position table, int number) const {
    const auto at = field(table, number);
    return at ? Elements{follow(*at) + 4, get<std::uint32_t>(follow(*at))} : Elements{};
}

std::vector<FlatBytes::Position> FlatBytes::tables(Position table, int number) const {
    const Elements list = elements(table, number);
    std::vector<Position> found(read(list.first, 4 * list.count).size() / 4);
    for (std::size_t index = 0; index < found.size(); ++index) {
        found[index] = follow(list.first + 4 * index);
    }
    return found;
}

FlatBytes::Position FlatBytes::grow(std::size_t size, std::size_t alignment, std::size_t lead) {
    const Position start = alignUp(Bytes(end() + lead), Bytes(alignment)).count() - lead;
    bytes_.resize(start + size);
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
