#include "core/model_file/model_source.h"

#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/model_file/c_source.h"

namespace arenascope {
namespace {

std::string wholeBytes(SourceArray array) {
    require(!array.bytes.empty(), "it holds no array of bytes such as `xxd -i` writes");
    require(array.brokenAtLine == 0, "line {}: the array goes on with something that is not a byte",
            array.brokenAtLine);
    return std::move(array.bytes);
}

std::string modelInSource(std::string_view source) {
    SourceArray array = findSourceArray(source);
    require(array.startsLikeModel(),
            "it holds no array of bytes that is a model. A compiled export, as the EON Compiler, TVM or "
            "X-CUBE-AI "
            "writes it, has only code and weights: export the .tflite file instead. If this file only "
            "declares the "
            "array, open the one that defines it");
    return wholeBytes(std::move(array));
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

std::map<std::string, std::string> configOfPackage(const Path& folder) {
    const Path manifest = folder / "metadata/MANIFEST";
    std::vector<std::string> files;
    try {
        files = nlohmann::json::parse(readFile(manifest)).value("configs", files);
    } catch (const nlohmann::json::exception& error) {
        fail("{}: {}", manifest.string(), error.what());
    }
    // onert reads the first config alone, and goes on without one that is missing.
    if (files.empty() || !std::filesystem::is_regular_file(folder / "metadata" / files.front())) {
        return {};
    }
    std::map<std::string, std::string> settings;
    std::istringstream lines(readFile(folder / "metadata" / files.front()));
    for (std::string line; std::getline(lines, line);) {
        const std::string_view setting = std::string_view(line).substr(0, line.find('#'));
        if (const std::size_t equals = setting.find('='); equals != std::string_view::npos) {
            settings[std::string(trimmed(setting.substr(0, equals)))] = trimmed(setting.substr(equals + 1));
        }
    }
    return settings;
}

std::string parseCArray(std::string_view source) {
    return wholeBytes(findSourceArray(source));
}

SharedData flatbufferIn(const Path& file) {
    static const std::set<std::string> sourceExtensions{".c",  ".cc",  ".cpp", ".cxx", ".h",
                                                        ".hh", ".hpp", ".hxx", ".inc", ".ino"};
    SharedData mapped = mapFile(file);
    if (!sourceExtensions.contains(extensionOf(file))) {
        return mapped;
    }
    return within(file.string(),
                  [&] { return copyToSharedData(asData(modelInSource(asText(mapped.bytes)))); });
}

ModelFormat formatOf(ConstData file) {
    const std::string_view head = asText(file).substr(0, 64);
    require(!head.empty(), "the file is empty");
    require(head.size() >= 8, "the file is too short for a model: it has {}",
            counted(std::ssize(head), "byte"));
    if (const std::string_view identifier = head.substr(4, 4); identifier == "CIR0" || identifier == "TFL3") {
        return identifier == "CIR0" ? ModelFormat::Circle : ModelFormat::Tflite;
    }
    // "ET12" marks a program of ExecuTorch, and "BP08" one that is bundled with test data.
    require(head.substr(4, 3) != "ET1" && head.substr(4, 3) != "BP0",
            "this is an ExecuTorch program (.pte), whose memory was planned when it was exported. To see it "
            "here, "
            "convert the PyTorch model to tflite with litert-torch, or to circle with TICO");
    require(!head.starts_with("\177ELF"),
            "this is a compiled program or library; open the .tflite or .circle file that it was made from");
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
