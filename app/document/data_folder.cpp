#include "app/document/data_folder.h"

namespace arenascope {

Path dataFolder() {
    const Path programFolder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
    const Path inBuildTree = programFolder / "share/arenascope";
    return std::filesystem::exists(inBuildTree) ? inBuildTree
                                                : programFolder.parent_path() / "share/arenascope";
}

}  // namespace arenascope
