#include "core/formats/training_config.h"

#include <algorithm>
#include <limits>

#include "core/base/files.h"
#include "core/formats/packed_numbers.h"
#include "core/planning/options/option_values.h"

namespace arenascope {
namespace {

constexpr std::uint16_t configMagic = 29;
constexpr std::uint8_t configVersion = 1;
constexpr std::size_t configHeaderSize = 8;

}  // namespace

TrainableOps parseTrainableOps(const std::string& text) {
    std::error_code notAFile;
    if (std::filesystem::is_regular_file(text, notAFile)) {
        const SharedData file = loadFile(text, FileAccess::Map);
        return within(text, [&] { return parseTrainingConfig(file.bytes); });
    }
    return within(fmt::format("'{}' is neither a file nor a list such as 3:bias,5:all", text), [&] {
        TrainableOps operators;
        readValue(text, operators);
        return operators;
    });
}

TrainableOps parseTrainingConfig(ConstData file) {
    const auto magic = packedNumber<std::uint16_t>(file, 0, "the magic number");
    require(magic == configMagic, "not a training config file: it starts with the number {}, and not {}",
            magic, configMagic);
    const auto version = packedNumber<std::uint8_t>(file, 2, "the version");
    require(version == configVersion, "the config has version {}; only {} is known", version, configVersion);
    const std::size_t count = packedNumber<std::uint32_t>(file, 4, "the number of operators");
    require(count > 0, "the config names no operator");

    const std::size_t firstMode = configHeaderSize + count * sizeof(std::uint16_t);
    TrainableOps operators;
    for (std::size_t entry = 0; entry < count; ++entry) {
        const auto op = packedNumber<std::uint16_t>(file, configHeaderSize + entry * sizeof(std::uint16_t),
                                                    "an operator index");
        const auto mode = packedNumber<std::uint8_t>(file, firstMode + entry, "an operator's mode");
        require(mode < namesOf(TrainedPart{}).size(), "operator {} has the unknown mode {}", op, mode);
        addTrainableOp(operators, OperatorIndex(op), static_cast<TrainedPart>(mode));
    }
    return operators;
}

std::string trainingConfigBytes(const TrainableOps& operators) {
    std::string file;
    appendPacked(file, configMagic);
    appendPacked(file, configVersion);
    appendPacked(file, std::uint8_t{0});
    appendPacked(file, static_cast<std::uint32_t>(operators.size()));
    for (const auto& [op, part] : operators) {
        require(op.value <= std::numeric_limits<std::uint16_t>::max(),
                "operator {} does not fit the 16-bit indexes of a config file", op);
        appendPacked(file, static_cast<std::uint16_t>(op.value));
    }
    for (const auto& [op, part] : operators) {
        appendPacked(file, part);
    }
    return file;
}

}  // namespace arenascope
