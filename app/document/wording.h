#pragma once

#include <QString>

#include "app/widgets/text.h"
#include "core/planning/analysis/parts.h"

namespace arenascope {

/// The step's type, short enough for an axis: "Conv2D", "AvgPool".
QString shortTypeText(const Step& step);

/// "subgraph 1", or in a package the name of a model's file.
QString graphText(const Schedule& schedule, GraphIndex graph);

/// A sentence from core, with the names of the window's controls in the place of flags.
QString adviceText(const Sentence& sentence);

/// "Planner: wic", as the control for a plan option reads. Empty if the window has none.
QString controlText(const OptionMention& mention);

/// " in dtcm" for "head" or another part that the verdict puts into one of several banks; otherwise empty.
QString bankText(const Plan& plan, const std::string& part);

/// "3 – 29", with "start" for a lifetime that begins before the first step.
QString lifeText(const Buffer& buffer);

/// "unknown" for a buffer that is sized at run time.
QString bufferSizeText(const Buffer& buffer);

/// "55,008 bytes".
QString bytesText(Bytes size);

/// "tail 5.1 KiB", with "≈" before the size of an estimate.
QString partText(const UnplannedPart& part);

/// For a tool tip: its exact size, why it is there, and what it holds.
QStringList partLines(const UnplannedPart& part);

/// "scale 0.0039, zero point -128"; empty for a tensor that is not quantised.
QString quantizationText(const Tensor& tensor);

/// "conv1 32×32×16, conv2 32×32×16 and 3 more", for buffers that are sorted by size.
QString largestBuffersText(const Plan& plan, std::span<const BufferId> buffers);

/// "activation · float32 [1, 32, 32, 16] · 64.0 KiB".
QString bufferSummary(const Plan& plan, BufferId buffer);

}  // namespace arenascope
