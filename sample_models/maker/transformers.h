#pragma once

#include "core/model_file/building/network.h"

namespace arenascope {

/// A decoder in the manner of Llama. The same sizes give the same weights in every form.
struct DecoderRecipe {
    enum Form : std::int8_t {
        Fused,     ///< circle's ATTENTION and RMS_NORM.
        Returned,  ///< Plain operators, with caches that pass from the outputs to the inputs.
        Appended,  ///< The same, but the new rows are joined to the old ones.
    };

    Form form = Fused;
    bool blockWeights = false;  ///< Q4_0 and Q8_0 outside attention.
    std::int32_t layers = 2;
    std::int32_t heads = 4;
    std::int32_t width = 32;
    std::int32_t hidden = 64;
    std::int32_t vocabulary = 64;
    std::int32_t context = 128;
    std::int32_t promptTokens = 0;  ///< Above 0, it has the signatures "decode" and "prefill".
};

ModelBuilder makeDecoder(const DecoderRecipe& recipe);

/// Classifies [1, tokens, width]: one block of attention and one of GELU, after a layer norm that is spelt
/// out and an RMS_NORM.
ModelBuilder makeEncoder(std::int32_t tokens, std::int32_t width, std::int32_t classes);

}  // namespace arenascope
