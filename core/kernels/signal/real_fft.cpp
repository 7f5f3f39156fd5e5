#include "core/kernels/signal/real_fft.h"

#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "core/base/error.h"

namespace arenascope {
namespace {

/// Holds any sum or product of two values exactly. Narrowing it wraps, as the device does.
template <typename T>
using FftWide = std::conditional_t<std::integral<T>, std::int64_t, T>;

template <typename T>
FftPoint<T> operator+(FftPoint<T> left, FftPoint<T> right) {
    return {static_cast<T>(FftWide<T>{left.real} + right.real),
            static_cast<T>(FftWide<T>{left.imaginary} + right.imaginary)};
}

template <typename T>
FftPoint<T> operator-(FftPoint<T> left, FftPoint<T> right) {
    return {static_cast<T>(FftWide<T>{left.real} - right.real),
            static_cast<T>(FftWide<T>{left.imaginary} - right.imaginary)};
}

/// Brings a product of two fractions back to one.
template <typename T>
T roundedProduct(FftWide<T> product) {
    if constexpr (std::integral<T>) {
        constexpr int bits = std::numeric_limits<T>::digits;
        return static_cast<T>((product + (std::int64_t{1} << (bits - 1))) >> bits);
    } else {
        return product;
    }
}

template <typename T>
FftPoint<T> operator*(FftPoint<T> point, T factor) {
    return {roundedProduct<T>(FftWide<T>{point.real} * factor),
            roundedProduct<T>(FftWide<T>{point.imaginary} * factor)};
}

template <typename T>
FftPoint<T> operator*(FftPoint<T> point, FftPoint<T> turn) {
    const FftWide<T> real = point.real;
    const FftWide<T> imaginary = point.imaginary;
    return {roundedProduct<T>(real * turn.real - imaginary * turn.imaginary),
            roundedProduct<T>(real * turn.imaginary + imaginary * turn.real)};
}

/// Makes room in an integer for a sum of so many terms.
template <typename T>
FftPoint<T> withHeadroom(FftPoint<T> point, std::size_t terms) {
    if constexpr (std::integral<T>) {
        return point * static_cast<T>(std::numeric_limits<T>::max() / terms);
    } else {
        return point;
    }
}

template <typename T>
T halfOf(FftWide<T> value) {
    if constexpr (std::integral<T>) {
        return static_cast<T>(static_cast<std::int32_t>(value) >> 1);
    } else {
        return value / 2;
    }
}

template <typename T>
FftPoint<T> conjugateOf(FftPoint<T> point) {
    return {point.real, static_cast<T>(-FftWide<T>{point.imaginary})};
}

template <typename T>
FftPoint<T> timesI(FftPoint<T> point) {
    return {conjugateOf(point).imaginary, point.real};
}

template <typename T>
FftPoint<T> pointAtAngle(double angle) {
    const auto stored = [](double part) {
        return static_cast<T>(std::integral<T> ? std::floor(0.5 + std::numeric_limits<T>::max() * part)
                                               : part);
    };
    return {stored(std::cos(angle)), stored(std::sin(angle))};
}

}  // namespace

template <typename T>
RealFft<T>::RealFft(std::int32_t length, bool inverse) : inverse_(inverse) {
    const std::int32_t points = length / 2;
    std::int32_t rest = points;
    for (const std::int32_t radix : {4, 2, 3, 5}) {
        for (; rest > 0 && rest % radix == 0; rest /= radix) {
            radixes_.push_back(radix);
        }
    }
    require(length % 2 == 0 && points > 1 && rest == 1,
            "its FFT length is {}, but must be at least 4, and twice a product of 2, 3 and 5", length);
    const double halfTurn = inverse ? std::numbers::pi : -std::numbers::pi;
    for (std::int32_t index = 0; index < points; ++index) {
        turns_.push_back(pointAtAngle<T>(2 * halfTurn * index / points));
    }
    for (std::int32_t index = 0; index <= points / 2; ++index) {
        pairTurns_.push_back(pointAtAngle<T>(halfTurn * (static_cast<double>(index) / points + 0.5)));
    }
}

template <typename T>
void RealFft<T>::butterfly(std::span<Point> values) const {
    const std::size_t radix = values.size();
    const Point first = values[0];
    const Point sum = values[1] + values.back();
    const Point difference = values[1] - values.back();
    const Point turn = turns_[turns_.size() / radix];
    const auto setPair = [&](std::size_t index, Point centre, Point swing) {
        values[index] = centre + swing;
        values[radix - index] = centre - swing;
    };
    if (radix == 2) {
        values[0] = first + values[1];
        values[1] = first - values[1];
    } else if (radix == 3) {
        values[0] = first + sum;
        setPair(1, first - Point{halfOf<T>(sum.real), halfOf<T>(sum.imaginary)},
                timesI(difference * turn.imaginary));
    } else if (radix == 4) {
        const Point evens = first + values[2];
        setPair(inverse_ ? 1 : 3, first - values[2], timesI(difference));
        values[0] = evens + sum;
        values[2] = evens - sum;
    } else {
        const Point innerSum = values[2] + values[3];
        const Point innerDifference = values[2] - values[3];
        const Point twice = turns_[turns_.size() / radix * 2];
        values[0] = first + (sum + innerSum);
        setPair(1, first + sum * turn.real + innerSum * twice.real,
                timesI(difference * turn.imaginary + innerDifference * twice.imaginary));
        setPair(2, first + sum * twice.real + innerSum * turn.real,
                timesI(difference * twice.imaginary - innerDifference * turn.imaginary));
    }
}

template <typename T>
void RealFft<T>::transform(const Point* first, std::size_t stride, std::size_t pass,
                           std::span<Point> result) const {
    if (pass == radixes_.size()) {
        result[0] = *first;
        return;
    }
    const std::size_t radix = radixes_[pass];
    const std::size_t part = result.size() / radix;
    for (std::size_t leg = 0; leg < radix; ++leg) {
        transform(first + leg * stride, stride * radix, pass + 1, result.subspan(leg * part, part));
    }
    std::array<Point, 5> values;
    for (std::size_t index = 0; index < part; ++index) {
        for (std::size_t leg = 0; leg < radix; ++leg) {
            const Point value = withHeadroom(result[leg * part + index], radix);
            values[leg] = leg == 0 ? value : value * turns_[leg * index * stride];
        }
        butterfly(std::span(values).first(radix));
        for (std::size_t leg = 0; leg < radix; ++leg) {
            result[leg * part + index] = values[leg];
        }
    }
}

template <typename T>
void RealFft<T>::forward(std::span<const Point> pairs, std::span<Point> spectrum,
                         std::span<Point> work) const {
    transform(pairs.data(), 1, 0, work);
    const std::size_t points = work.size();
    const Point zeroth = withHeadroom(work[0], 2);
    spectrum[0] = Point{zeroth.real} + Point{zeroth.imaginary};
    spectrum[points] = Point{zeroth.real} - Point{zeroth.imaginary};
    for (std::size_t index = 1; index <= points / 2; ++index) {
        const Point low = withHeadroom(work[index], 2);
        const Point high = withHeadroom(conjugateOf(work[points - index]), 2);
        const Point even = low + high;
        const Point odd = (low - high) * pairTurns_[index];
        const FftWide<T> real = even.real;
        const FftWide<T> imaginary = even.imaginary;
        spectrum[index] = {halfOf<T>(real + odd.real), halfOf<T>(imaginary + odd.imaginary)};
        spectrum[points - index] = {halfOf<T>(real - odd.real), halfOf<T>(odd.imaginary - imaginary)};
    }
}

template <typename T>
void RealFft<T>::inverse(std::span<const Point> spectrum, std::span<Point> pairs,
                         std::span<Point> work) const {
    const std::size_t points = work.size();
    const Point zeroth{spectrum[0].real, spectrum[0].real};
    work[0] = withHeadroom(zeroth + conjugateOf(Point{spectrum[points].real, spectrum[points].real}), 2);
    for (std::size_t index = 1; index <= points / 2; ++index) {
        const Point low = withHeadroom(spectrum[index], 2);
        const Point high = withHeadroom(conjugateOf(spectrum[points - index]), 2);
        const Point odd = (low - high) * pairTurns_[index];
        work[index] = low + high + odd;
        work[points - index] = conjugateOf(low + high - odd);
    }
    transform(work.data(), 1, 0, pairs);
}

template class RealFft<float>;
template class RealFft<std::int16_t>;
template class RealFft<std::int32_t>;

}  // namespace arenascope
