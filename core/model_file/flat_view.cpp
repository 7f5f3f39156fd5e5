#include "core/model_file/flat_view.h"

namespace arenascope {

ConstData FlatView::read(Position at, std::size_t size) const {
    if (at > end() || size > end() - at) {
        fail("an offset points to byte {} of {}", at, end());
    }
    return viewed_.subspan(at, size);
}

FlatView::Position FlatView::vtableOf(Position table) const {
    return static_cast<Position>(static_cast<std::int64_t>(table) - get<std::int32_t>(table));
}

int FlatView::fieldCount(Position table) const {
    return get<std::uint16_t>(vtableOf(table)) / 2 - 2;
}

std::optional<FlatView::Position> FlatView::field(Position table, FieldNumber number) const {
    if (number.value >= fieldCount(table)) {
        return std::nullopt;
    }
    const auto distance =
        get<std::uint16_t>(vtableOf(table) + 4 + 2 * static_cast<std::size_t>(number.value));
    return distance == 0 ? std::nullopt : std::optional(table + distance);
}

FlatView::Elements FlatView::elements(Position table, FieldNumber number) const {
    const auto at = field(table, number);
    return at ? Elements{follow(*at) + 4, get<std::uint32_t>(follow(*at))} : Elements{};
}

std::vector<FlatView::Position> FlatView::tables(Position table, FieldNumber number) const {
    const Elements list = elements(table, number);
    std::vector<Position> found(read(list.first, 4 * list.count).size() / 4);
    for (std::size_t index = 0; index < found.size(); ++index) {
        found[index] = follow(list.first + 4 * index);
    }
    return found;
}

}  // namespace arenascope
