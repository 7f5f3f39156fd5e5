#pragma once

#include "core/planning/analysis/layers.h"
#include "core/reports/page.h"

namespace arenascope {

/// "1x96x96x3, 1x2".
std::string shapesText(const std::vector<const Tensor*>& tensors);

/// "int8", or "int8 -> float32" where the inputs and the outputs differ.
std::string typesText(const Layer& layer);

/// What the bytes of the model's file are for. Empty without the model.
PageSection flashSection(const Plan& plan);

// The table of layers in each format. These need the plan's model.
std::string layersCsv(const Plan& plan);
std::string layersJson(const Plan& plan);
std::string layersMarkdown(const Plan& plan);
std::string layersHtml(const Plan& plan);
std::string layersText(const Plan& plan);

}  // namespace arenascope
