#include "arenascope/model.h"
#include "core/model_file/model_reader.h"

namespace arenascope::api {

Model::Model(const std::filesystem::path& path) : model_(loadModel(path)) {}

Model::Model(std::span<const std::byte> bytes, const std::string& name)
    : model_(parseModel(copyToSharedData(bytes), name)) {}

std::vector<std::string> Model::signatures() const {
    std::vector<std::string> names;
    names.reserve(model_->signatures.size());
    for (const Signature& signature : model_->signatures) {
        names.push_back(signature.name);
    }
    return names;
}

}  // namespace arenascope::api
