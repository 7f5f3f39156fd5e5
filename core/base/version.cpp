#include "core/base/version.h"

namespace arenascope {

std::string_view programVersion() {
    return ARENASCOPE_VERSION;
}

}  // namespace arenascope
