#pragma once

#include "core/ir/model.h"

namespace arenascope {

/// Changes to the network that only converting or training it again could really make.
struct WhatIfOptions {
    bool int8 = false;
    bool int8InputsAndOutputs = false;
    std::optional<std::int32_t> resolution;        ///< The longer side of the input image, in pixels.
    std::optional<std::int32_t> widthPercent;      ///< Of every layer's channels.
    std::map<std::string, std::int32_t> channels;  ///< Of single layers, by the operator's index.

    [[nodiscard]] bool any() const { return *this != WhatIfOptions{}; }
    [[nodiscard]] bool needsTraining() const { return resolution || widthPercent || !channels.empty(); }
    bool operator==(const WhatIfOptions&) const = default;
};

/// The model that the changes would lead to, worked out from shapes alone. Its changed constants have no
/// values, so it can be planned but not run. Throws RuledOut if the network cannot follow a change.
Model changedNetwork(const Model& model, GraphIndex entry, const WhatIfOptions& changes);

/// The longer side of the first input that is an image; nothing if no input has four dimensions.
std::optional<std::int32_t> resolutionOf(const Graph& graph);

/// "int8, 96 pixels, 50 % of the channels".
std::string whatIfText(const WhatIfOptions& changes);

}  // namespace arenascope
