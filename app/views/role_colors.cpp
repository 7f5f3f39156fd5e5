#include "app/views/role_colors.h"

namespace arenascope {

QColor colorOf(Role role) {
    static constexpr std::array<QRgb, namesOf(Role{}).size()> byRole{0x4a8bdb, 0x30a880, 0x95e1fd, 0x636e74,
                                                                     0x9a7a3a, 0x4543b4, 0xd3e07a, 0xa8380e,
                                                                     0xe9a23b, 0xb54f9f, 0xe1aad8, 0xffd500};
    return {byRole[static_cast<std::size_t>(role)]};
}

}  // namespace arenascope
