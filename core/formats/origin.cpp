#include "core/formats/origin.h"

#include <fmt/format.h>
#include <openssl/evp.h>

#include "core/base/system/mapping.h"
#include "core/model_file/model_reader.h"
#include "core/model_file/model_source.h"

namespace arenascope {

const std::string& originName(const Schedule& schedule) {
    return schedule.model ? schedule.model->name : schedule.origin.name;
}

Origin originOf(const Schedule& schedule) {
    const ModelPtr& model = schedule.model;
    if (!model) {
        return schedule.origin;
    }
    Origin origin{model->name, sha256Of(*model), model->constantBytes(), model->fileBytes()};
    const Graph& graph = model->graphs[schedule.entry];
    for (const TensorIndex input : graph.inputs) {
        origin.inputShapes.push_back(graph.tensors[input].shape);
    }
    return origin;
}

Origin originOfFile(const Path& path) {
    // A package may be given as "package/" or ".".
    const Path name = is_directory(path) ? canonical(path).filename() : path.filename();
    return {name.string(), filesBehind(path).size() > 1
                               ? sha256Of(*loadModel(path, FileAccess::Map))
                               : sha256Of(loadFile(fileBehind(path), FileAccess::Map).bytes)};
}

std::string sha256Of(ConstData bytes) {
    constexpr std::size_t chunkSize = std::size_t{64} << 20;
    const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    bool done = context && EVP_DigestInit(context.get(), EVP_sha256()) == 1;
    for (std::size_t start = 0; done && start < bytes.size(); start += chunkSize) {
        const ConstData chunk = bytes.subspan(start, std::min(chunkSize, bytes.size() - start));
        done = EVP_DigestUpdate(context.get(), chunk.data(), chunk.size()) == 1;
        if (chunk.size() == chunkSize) {  // The weights of a huge model must not pile up in memory.
            releasePages(chunk);
        }
    }
    std::array<unsigned char, 32> digest{};
    require(done && EVP_DigestFinal(context.get(), digest.data(), nullptr) == 1, "OpenSSL offers no SHA-256");
    return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string sha256Of(const Model& model) {
    if (!model.package) {
        return sha256Of(model.sourceFile.value_or(model.file).bytes);
    }
    std::string parts = model.package->manifest;
    for (const Model::Package::Member& member : model.package->members) {
        parts += sha256Of(*member.model);
    }
    return sha256Of(asData(parts));
}

std::string digestOf(const std::vector<Bytes>& offsets) {
    constexpr std::size_t digits = 16;  // It guards against no attacker, so a short one will do.
    return sha256Of(std::as_bytes(std::span(offsets))).substr(0, digits);
}

}  // namespace arenascope
