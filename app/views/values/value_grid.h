#pragma once

#include "app/widgets/table_model.h"
#include "core/execution/execution.h"

namespace arenascope {

/// A copy of a buffer's values, arranged as planes of rows and columns: an image's channels, or a matrix.
class ValueGrid {
public:
    ValueGrid() = default;

    /// `stored` keeps the integers of a quantised tensor as they are.
    ValueGrid(const BufferValue& value, bool stored);

    [[nodiscard]] bool empty() const { return values_.empty(); }
    [[nodiscard]] int planes() const { return static_cast<int>(samples_ * channels_); }
    [[nodiscard]] int rows() const { return static_cast<int>(rows_); }
    [[nodiscard]] int columns() const { return static_cast<int>(columns_); }

    /// "channel 3 of 16", counting from 1.
    [[nodiscard]] QString planeName(int plane) const;

    /// Nothing past the end of a vector that was folded into rows, and outside a window.
    [[nodiscard]] std::optional<double> at(int plane, int row, int column) const;

    /// The least and the most of a plane's finite values.
    [[nodiscard]] std::pair<double, double> rangeOf(int plane) const;

    /// Of all planes. NaN and infinities count only in `notFinite`.
    struct Statistics {
        double least = 0;
        double most = 0;
        double mean = 0;
        double zeroShare = 0;
        std::int64_t notFinite = 0;
        std::array<std::int64_t, 24> histogram{};
    };
    [[nodiscard]] const Statistics& statistics() const { return statistics_; }

private:
    void measure();

    std::vector<double> values_;
    std::int64_t first_ = 0;  ///< The element at which they start.
    std::int64_t samples_ = 1;
    std::int64_t rows_ = 1;
    std::int64_t columns_ = 1;
    std::int64_t channels_ = 1;
    Statistics statistics_;
};

using ValueGridPtr = std::shared_ptr<const ValueGrid>;

QString valueText(double value);

/// One plane's numbers; an item is a row.
TableContent valueTable(const ValueGridPtr& grid, int plane);

}  // namespace arenascope
