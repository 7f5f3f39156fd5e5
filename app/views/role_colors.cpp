#include "app/views/role_colors.h"

namespace arenascope {

QColor colorOf(Role role) {
    static constexpr std::array<QRgb, namesOf(Role{}).size()> byRole{0x4a8bdb, 0x30a880, 0x95e1fd, 0x636e74,
                                                                     0x9a7a3a, 0x6854d3, 0xd3e07a, 0xa8380e,
                                                                     0xe9a23b, 0xb54f9f, 0xe1aad8, 0xffd500};
    return {byRole[static_cast<std::size_t>(role)]};
}

QColor colorOfTiledLayer(int layer) {
    // Light and dark take turns, and none is close to the colour of a role that inference has.
    static constexpr std::array<QRgb, tiledLayerColors> byLayer{0xe9a23b, 0x8a56c9, 0xc2d45c,
                                                                0xc2452d, 0xf0a6c8, 0x8c6d31};
    return {byLayer[static_cast<std::size_t>(layer % tiledLayerColors)]};
}

QColor colorOf(const DrawnBlock& block) {
    return block.tiledLayer >= 0 ? colorOfTiledLayer(block.tiledLayer) : colorOf(block.role);
}

}  // namespace arenascope
