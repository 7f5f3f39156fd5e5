#include "core/model_file/model_source.h"

#include <set>

#include "core/base/error.h"
#include "core/base/system/unicode.h"
#include "core/base/text.h"
#include "core/model_file/c_source.h"
#include "core/model_file/manifest.h"

namespace arenascope {
namespace {

bool mayHoldCArray(const Path& file) {
    static const std::set<std::string> sourceExtensions{".c",  ".cc",  ".cpp", ".cxx", ".h",
                                                        ".hh", ".hpp", ".hxx", ".inc", ".ino"};
    return sourceExtensions.contains(extensionOf(file));
}

/// "models.cc:wake_model" taken apart. `array` is empty for the path of a plain file.
struct ArrayInFile {
    Path file;
    std::string array;
};

ArrayInFile arrayInFile(const Path& path) {
    const std::string name = path.filename().string();
    const std::size_t colon = name.rfind(':');
    if (colon == std::string::npos || name.find('.', colon) != std::string::npos ||
        !mayHoldCArray(name.substr(0, colon))) {
        return {path};
    }
    return {path.parent_path() / name.substr(0, colon), name.substr(colon + 1)};
}

std::string wholeBytes(SourceArray array) {
    require(array.brokenAtLine == 0, "line {}: the array goes on with something that is not a byte",
            array.brokenAtLine);
    return std::move(array.bytes);
}

/// A number stands for a name that is not unique.
std::vector<ArrayChoice> choicesOf(std::span<const SourceArray> models, const Path& file) {
    std::map<std::string, int> uses;
    for (const SourceArray& model : models) {
        ++uses[model.name];
    }
    std::vector<ArrayChoice> choices;
    for (const SourceArray& model : models) {
        const bool isUnique = !model.name.empty() && uses[model.name] == 1;
        const Path path =
            fmt::format("{}:{}", file.string(), isUnique ? model.name : std::to_string(choices.size() + 1));
        choices.push_back({path, fmt::format("{} ({}{})", path.filename().string(),
                                             isUnique || model.name.empty() ? "" : model.name + ", ",
                                             counted(std::ssize(model.bytes), "byte"))});
    }
    return choices;
}

std::string arrayChoices(const std::vector<SourceArray>& models, const Path& file) {
    constexpr std::size_t mostListed = 12;
    std::vector<std::string> labels;
    std::ranges::transform(choicesOf(models, file), std::back_inserter(labels), &ArrayChoice::label);
    labels.resize(std::min(labels.size(), mostListed));
    return fmt::format("{}{}", fmt::join(labels, " or "), models.size() > mostListed ? ", and so on" : "");
}

std::string chosenModel(std::vector<SourceArray> models, const ArrayInFile& wanted) {
    require(!models.empty() && models.front().startsLikeModel(),
            "it holds no array of bytes that is a model. A compiled export, as the EON Compiler, TVM or "
            "X-CUBE-AI writes it, has only code and weights: export the .tflite file instead. If this file "
            "only declares the array, open the one that defines it");
    std::vector<SourceArray*> matches;
    for (std::size_t number = 1; SourceArray & model : models) {
        if (wanted.array.empty() || wanted.array == model.name || wanted.array == std::to_string(number)) {
            matches.push_back(&model);
        }
        ++number;
    }
    require(!matches.empty(), "it has no model '{}'; open {}", printable(wanted.array),
            arrayChoices(models, wanted.file));
    const auto isLikeFirst = [&](const SourceArray* model) { return model->bytes == matches.front()->bytes; };
    require(std::ranges::all_of(matches, isLikeFirst), "it holds {}; say which by opening {}",
            counted(std::ssize(models), "model"), arrayChoices(models, wanted.file));
    return wholeBytes(std::move(*matches.front()));
}

/// Windows PowerShell's `>` writes UTF-16, and marks the file as such.
std::vector<SourceArray> arraysInFile(const SharedData& file) {
    const std::string_view text = asText(file.bytes);
    const bool isUtf16 = text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff");
    return isUtf16 ? findSourceArrays(utf8OfUtf16(std::string(text))) : findSourceArrays(text);
}

}  // namespace

std::vector<Path> filesBehind(const Path& path) {
    std::error_code unreadable;
    try {
        return is_directory(path, unreadable) ? readManifest(path).models
                                              : std::vector{arrayInFile(path).file};
    } catch (const InputError&) {
        return {path};  // Whoever loads it learns what is wrong.
    }
}

std::string parseCArray(std::string_view source) {
    std::vector<SourceArray> arrays = findSourceArrays(source);
    require(!arrays.empty(), "it holds no array of bytes such as `xxd -i` writes");
    require(arrays.size() == 1, "it holds {}", counted(std::ssize(arrays), "model"));
    return wholeBytes(std::move(arrays.front()));
}

SharedData flatbufferIn(const Path& path, FileAccess access) {
    const ArrayInFile wanted = arrayInFile(path);
    SharedData mapped = loadFile(wanted.file, access);
    if (!mayHoldCArray(wanted.file)) {
        return mapped;
    }
    return within(wanted.file.string(),
                  [&] { return copyToSharedData(asData(chosenModel(arraysInFile(mapped), wanted))); });
}

std::vector<ArrayChoice> modelChoicesIn(const Path& path) {
    if (!mayHoldCArray(path)) {
        return {};
    }
    const SharedData mapped = loadFile(path, FileAccess::Map);
    const std::vector<SourceArray> models = within(path.string(), [&] { return arraysInFile(mapped); });
    const bool differ =
        std::ranges::adjacent_find(models, std::not_equal_to{}, &SourceArray::bytes) != models.end();
    return differ ? choicesOf(models, path) : std::vector<ArrayChoice>();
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
