#include "app/views/values/value_grid.h"

namespace arenascope {

ValueGrid::ValueGrid(const BufferValue& value, bool stored)
    : values_(stored ? storedValues(value.tensor.type, value.data) : realValues(value.tensor, value.data)) {
    if (values_.empty()) {
        return;
    }
    const Shape& shape = value.tensor.shape;
    const std::int64_t count = value.start ? value.tensor.elements() : std::ssize(values_);
    first_ = value.start ? value.start->value / sizeOf(value.tensor.type, {}).value : 0;
    const auto fromEnd = [&](std::size_t back) {
        return back < shape.size() ? shape[shape.size() - 1 - back] : 1;
    };
    const bool isImage = shape.size() >= 4 && fromEnd(2) * static_cast<std::int64_t>(fromEnd(1)) > 1;
    channels_ = isImage ? fromEnd(0) : 1;
    columns_ = fromEnd(isImage ? 1 : 0);
    rows_ = isImage ? fromEnd(2) : count / std::max<std::int64_t>(columns_, 1);
    if (value.tensor.elements() < count || (!isImage && std::min(rows_, columns_) <= 1)) {
        channels_ = 1;
        columns_ = static_cast<std::int64_t>(std::ceil(std::sqrt(count)));
        rows_ = (count + columns_ - 1) / columns_;
    }
    samples_ = std::max<std::int64_t>(count / (rows_ * columns_ * channels_), 1);
    measure();
}

void ValueGrid::measure() {
    std::vector<double> finite;
    std::ranges::copy_if(values_, std::back_inserter(finite),
                         [](double value) { return std::isfinite(value); });
    statistics_.notFinite = std::ssize(values_) - std::ssize(finite);
    if (finite.empty()) {
        return;
    }
    const auto [least, most] = std::ranges::minmax(finite);
    statistics_.least = least;
    statistics_.most = most;
    statistics_.mean =
        std::accumulate(finite.begin(), finite.end(), 0.0) / static_cast<double>(finite.size());
    statistics_.zeroShare =
        static_cast<double>(std::ranges::count(finite, 0.0)) / static_cast<double>(values_.size());
    auto& bins = statistics_.histogram;
    for (const double value : finite) {
        const double share = most > least ? (value / 2 - least / 2) / (most / 2 - least / 2) : 0;
        ++bins[std::min(static_cast<std::size_t>(share * bins.size()), bins.size() - 1)];
    }
}

QString ValueGrid::planeName(int plane) const {
    const QString channel = QString("channel %1 of %2").arg(plane % channels_ + 1).arg(channels_);
    return samples_ == 1
               ? channel
               : QString("sample %1, channel %2").arg(plane / channels_ + 1).arg(plane % channels_ + 1);
}

std::optional<double> ValueGrid::at(int plane, int row, int column) const {
    const std::int64_t index =
        ((plane / channels_ * rows_ + row) * columns_ + column) * channels_ + plane % channels_ - first_;
    return index >= 0 && index < std::ssize(values_) ? std::optional(values_[static_cast<std::size_t>(index)])
                                                     : std::nullopt;
}

std::pair<double, double> ValueGrid::rangeOf(int plane) const {
    std::pair range(statistics_.most, statistics_.least);
    for (int row = 0; row < rows(); ++row) {
        for (int column = 0; column < columns(); ++column) {
            if (const auto value = at(plane, row, column); value && std::isfinite(*value)) {
                range = {std::min(range.first, *value), std::max(range.second, *value)};
            }
        }
    }
    return range;
}

QString valueText(double value) {
    return QString::number(value, 'g', value == std::trunc(value) ? 10 : 4);
}

TableContent valueTable(const ValueGridPtr& grid, int plane) {
    if (grid->empty()) {
        return {.whenEmpty = "Run to a step, to see what it wrote or what the selected buffer holds."};
    }
    TableContent content{
        .items = grid->rows(),
        .columns = {{"Row", 60, [](int row) { return QString::number(row); }, [](int row) { return row; }}}};
    for (int column = 0; column < grid->columns(); ++column) {
        const auto value = [grid, plane, column](int row) { return grid->at(plane, row, column); };
        content.columns.push_back(
            {QString::number(column), 96,
             [value](int row) { return value(row) ? valueText(*value(row)) : QString(); },
             [value](int row) { return std::isnan(value(row).value_or(0)) ? 0 : value(row).value_or(0); }});
    }
    content.columns.push_back({.width = 1});  // The last column stretches.
    return content;
}

}  // namespace arenascope
