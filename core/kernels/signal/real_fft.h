#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace arenascope {

template <typename T>
struct FftPoint {
    T real{};
    T imaginary{};
};

/// The Fourier transform of a real signal of float, int16 or int32. The integer forms round where KISS FFT,
/// the library behind TFLite Micro's operators, rounds: each pass divides by its radix, so the result is
/// divided by the length in both directions. The float form divides by nothing.
template <typename T>
class RealFft {
public:
    using Point = FftPoint<T>;

    /// Fails unless half the length is a product of 2, 3 and 5: the device has no memory for other radixes.
    RealFft(std::int32_t length, bool inverse);

    /// `pairs` are the samples, two to a point. `spectrum` has one point more, and `work` as many.
    void forward(std::span<const Point> pairs, std::span<Point> spectrum, std::span<Point> work) const;
    void inverse(std::span<const Point> spectrum, std::span<Point> pairs, std::span<Point> work) const;

private:
    /// The complex transform of every `stride`th point from `first` on.
    void transform(const Point* first, std::size_t stride, std::size_t pass, std::span<Point> result) const;
    void butterfly(std::span<Point> values) const;

    bool inverse_;
    std::vector<std::size_t> radixes_;
    std::vector<Point> turns_;      ///< The roots of unity of the complex transform.
    std::vector<Point> pairTurns_;  ///< They separate the spectra of the even and the odd samples.
};

}  // namespace arenascope
