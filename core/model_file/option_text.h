#pragma once

#include "core/ir/operator.h"

namespace arenascope {

struct OptionText {
    std::string name;  ///< As in the file format: "stride_h".
    std::string value;
};

/// The options that this kind of operator has and that we read. Empty if the file gives none.
std::vector<OptionText> optionTexts(const Operator& op);

}  // namespace arenascope
