#include "core/model_file/model_source.h"

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <set>

#include "core/base/error.h"

namespace arenascope {
namespace {

/// Drops blanks and comments from the front.
void skipCFiller(std::string_view& source) {
    for (;;) {
        source.remove_prefix(std::min(source.find_first_not_of(" \t\r\n"), source.size()));
        if (!source.starts_with("//") && !source.starts_with("/*")) {
            return;
        }
        const std::string_view closer = source[1] == '/' ? "\n" : "*/";
        const std::size_t end = source.find(closer, 2);
        source.remove_prefix(end == std::string_view::npos ? source.size() : end + closer.size());
    }
}

/// Reads numbers up to the first thing that is none, and leaves `source` there.
std::string takeByteList(std::string_view& source) {
    std::string bytes;
    for (skipCFiller(source);; skipCFiller(source)) {
        const bool hexadecimal = source.starts_with("0x") || source.starts_with("0X");
        const char* end = source.data() + source.size();
        std::uint8_t value = 0;
        const auto parsed =
            std::from_chars(source.data() + (hexadecimal ? 2 : 0), end, value, hexadecimal ? 16 : 10);
        if (parsed.ec != std::errc{}) {
            return bytes;
        }
        bytes += static_cast<char>(value);
        source = {parsed.ptr, end};
        skipCFiller(source);
        if (!source.starts_with(',')) {
            return bytes;
        }
        source.remove_prefix(1);
    }
}

}  // namespace

Path modelInPackage(const Path& folder) {
    const Path manifest = folder / "metadata/MANIFEST";
    require(std::filesystem::exists(manifest),
            "{}: it is a folder, and not an nnpackage: it has no metadata/MANIFEST", folder.string());
    try {
        const std::vector<std::string> models = nlohmann::json::parse(readFile(manifest)).at("models");
        require(models.size() == 1, "{}: it lists {}; open one model file", manifest.string(),
                counted(std::ssize(models), "model"));
        return folder / models.front();
    } catch (const nlohmann::json::exception& error) {
        fail("{}: {}", manifest.string(), error.what());
    }
}

std::string parseCArray(std::string_view source) {
    const std::string_view whole = source;
    std::string longest;
    std::string_view afterLongest;
    for (skipCFiller(source); !source.empty(); skipCFiller(source)) {
        const bool opens = source.starts_with('{');
        source.remove_prefix(1);
        if (std::string bytes = opens ? takeByteList(source) : ""; bytes.size() > longest.size()) {
            longest = std::move(bytes);
            afterLongest = source;
        }
    }
    require(!longest.empty(), "it holds no array of bytes such as `xxd -i` writes");
    require(afterLongest.starts_with('}'), "line {}: the array goes on with something that is not a byte",
            1 + std::count(whole.data(), afterLongest.data(), '\n'));
    return longest;
}

SharedData flatbufferIn(const Path& file) {
    static const std::set<std::string> sourceExtensions{".c", ".cc", ".cpp", ".cxx", ".h", ".hpp", ".inc"};
    SharedData mapped = mapFile(file);
    if (!sourceExtensions.contains(extensionOf(file))) {
        return mapped;
    }
    return within(file.string(), [&] { return copyToSharedData(asData(parseCArray(asText(mapped.bytes)))); });
}

ModelFormat formatOf(ConstData file) {
    const std::string_view head = asText(file).substr(0, 64);
    require(!head.empty(), "the file is empty");
    require(head.size() >= 8, "the file is too short for a model: it has {}",
            counted(std::ssize(head), "byte"));
    if (const std::string_view identifier = head.substr(4, 4); identifier == "CIR0" || identifier == "TFL3") {
        return identifier == "CIR0" ? ModelFormat::Circle : ModelFormat::Tflite;
    }
    require(
        !head.starts_with("\x89HDF"),
        "this is a Keras (HDF5) file; convert it to tflite with tf.lite.TFLiteConverter.from_keras_model");
    require(!head.starts_with("PK\x03\x04"),
            "this is a zip archive, such as a Keras or PyTorch file; convert the model to tflite (for Keras, "
            "with tf.lite.TFLiteConverter.from_keras_model), or unpack it if it is an nnpackage");
    require(!head.starts_with("\x1f\x8b") && !head.starts_with("\xfd"
                                                               "7zXZ"),
            "this is a compressed file; unpack it first");
    // An ONNX file starts with protobuf field 1, a small version number, and then a later field that has a
    // length.
    require(
        head[0] != 0x08 || head[1] > 0x20 || (head[2] & 0x87) != 0x02,
        "this looks like an ONNX file; convert it to circle with one-import-onnx, or to tflite with onnx2tf");
    fail("this is not a circle or tflite model: it lacks the identifier CIR0 or TFL3 at byte 4");
}

}  // namespace arenascope
