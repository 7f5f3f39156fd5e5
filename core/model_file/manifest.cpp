#include "core/model_file/manifest.h"

#include <cstdio>
#include <nlohmann/json.hpp>
#include <sstream>

#include "core/base/error.h"
#include "core/base/text.h"

namespace arenascope {
namespace {

PackagePort portNamed(const std::string& text, std::size_t models) {
    unsigned model = 0;
    unsigned graph = 0;
    unsigned index = 0;
    char rest = 0;
    require(std::sscanf(text.c_str(), "%6u :%6u :%6u %c", &model, &graph, &index, &rest) == 3,
            "'{}' is not of the form model:subgraph:index", printable(text));
    require(model < models, "'{}' names model {}, but it lists {}", printable(text), model,
            counted(models, "model"));
    require(graph == 0, "'{}' names subgraph {}, but onert connects only subgraph 0", printable(text), graph);
    return {model, index};
}

void readEdges(const nlohmann::json& json, Manifest& manifest) {
    const auto portsAt = [&](const nlohmann::json& holder, const char* key) {
        require(holder.contains(key), "it lists several models, so it needs \"{}\"", key);
        std::vector<PackagePort> ports;
        for (const std::string& text : holder.at(key).get<std::vector<std::string>>()) {
            ports.push_back(portNamed(text, manifest.models.size()));
        }
        return ports;
    };
    manifest.inputs = portsAt(json, "pkg-inputs");
    manifest.outputs = portsAt(json, "pkg-outputs");
    for (const nlohmann::json& edge : json.value("model-connect", nlohmann::json::array())) {
        const PackagePort from = portNamed(edge.at("from"), manifest.models.size());
        for (const PackagePort& to : portsAt(edge, "to")) {
            require(from.model < to.model,
                    "an edge leads from model {} to model {}, but onert runs the models in the order of "
                    "their list",
                    from.model, to.model);
            require(std::ranges::count(manifest.inputs, to) == 0 && manifest.sources.emplace(to, from).second,
                    "input {} of model {} is given twice", to.index, to.model);
        }
    }
}

std::map<std::string, std::string> settingsIn(const Path& file) {
    std::map<std::string, std::string> settings;
    std::istringstream lines(readFile(file));
    for (std::string line; std::getline(lines, line);) {
        const std::string_view setting = std::string_view(line).substr(0, line.find('#'));
        if (const std::size_t equals = setting.find('='); equals != std::string_view::npos) {
            settings[std::string(trimmed(setting.substr(0, equals)))] = trimmed(setting.substr(equals + 1));
        }
    }
    return settings;
}

}  // namespace

Manifest readManifest(const Path& folder) {
    constexpr std::size_t mostModels = 256;
    Manifest manifest{folder / "metadata/MANIFEST"};
    require(std::filesystem::exists(manifest.path),
            "{}: it is a folder, and not an nnpackage: it has no metadata/MANIFEST", folder.string());
    manifest.text = readFile(manifest.path);
    within(manifest.path.string(), [&] {
        try {
            const auto json = nlohmann::json::parse(manifest.text);
            for (const std::string& name : json.at("models").get<std::vector<std::string>>()) {
                manifest.models.push_back(folder / name);
            }
            require(!manifest.models.empty() && manifest.models.size() <= mostModels,
                    "it lists {}, but must list from 1 to {}", counted(manifest.models.size(), "model"),
                    mostModels);
            if (manifest.models.size() > 1) {
                readEdges(json, manifest);
            }
            // onert reads the first config alone, and goes on without one that is missing.
            const auto configs = json.value("configs", std::vector<std::string>());
            if (!configs.empty() && is_regular_file(folder / "metadata" / configs.front())) {
                manifest.config = settingsIn(folder / "metadata" / configs.front());
            }
        } catch (const nlohmann::json::exception& error) {
            fail("{}", error.what());
        }
    });
    return manifest;
}

}  // namespace arenascope
