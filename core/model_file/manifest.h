#pragma once

#include <map>
#include <vector>

#include "core/base/files.h"

namespace arenascope {

/// An input or an output of one model of a package, which a manifest writes as "model:subgraph:index".
struct PackagePort {
    std::size_t model = 0;
    std::size_t index = 0;

    auto operator<=>(const PackagePort&) const = default;
};

/// An nnpackage's metadata/MANIFEST.
struct Manifest {
    Path path;
    std::string text;
    std::vector<Path> models;                   ///< At least one.
    std::map<std::string, std::string> config;  ///< The `KEY=value` lines of the file that it names.

    // Only for several models.
    std::vector<PackagePort> inputs;
    std::vector<PackagePort> outputs;
    std::map<PackagePort, PackagePort> sources;  ///< For each input that an edge leads to, where it starts.
};

Manifest readManifest(const Path& folder);

}  // namespace arenascope
