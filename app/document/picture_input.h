#pragma once

#include "core/base/names.h"
#include "core/formats/tensor_input.h"

namespace arenascope {

/// The real values that black and white become. `Auto` is the whole range of a quantised input, else 0 to 1.
enum class PixelRange : std::int8_t { Auto, ZeroToOne, MinusOneToOne, ZeroTo255 };
constexpr auto namesOf(PixelRange /*tag*/) {
    return Names{"auto", "0..1", "-1..1", "0..255"};
}

inline bool isPicture(const Path& path) {
    const std::string extension = extensionOf(path);
    return extension == ".png" || extension == ".jpg" || extension == ".jpeg";
}

/// Stretches a picture to an input of shape [1, height, width, 1 or 3], as grey or RGB.
TensorInput loadPictureInput(const Path& path, const Tensor& tensor, PixelRange range = PixelRange::Auto);

}  // namespace arenascope
