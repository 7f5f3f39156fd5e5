#pragma once

#include "core/ir/model.h"

namespace arenascope {

/// The model without the QUANTIZE after a float input and the DEQUANTIZE before a float output, so that the
/// firmware hands over and gets quantised values. The model itself if it has none of those.
ModelPtr withQuantizedEnds(const ModelPtr& model, GraphIndex entry);

}  // namespace arenascope
