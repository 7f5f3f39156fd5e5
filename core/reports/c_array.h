#pragma once

#include "core/planning/checking/kernel_overlaps.h"

namespace arenascope {

/// A source that is valid as C and as C++: a model's bytes in the aligned array `<stem>_data`, and their
/// number in `<stem>_size`. In a header both are static.
std::string cArraySource(ConstData model, const Path& file, const std::vector<OverlapHazard>& hazards = {});

/// Lines that stop, with #error, any build whose kernels are not safe with a model's overlaps.
std::string cOverlapGuards(const std::vector<OverlapHazard>& hazards);

}  // namespace arenascope
