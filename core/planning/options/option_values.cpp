#include "core/planning/options/option_values.h"

#include "core/base/limits.h"
#include "core/base/numbers.h"
#include "core/base/split.h"
#include "core/ir/training_graph.h"

namespace arenascope {
namespace {

/// Splits at the last '=', since a tensor's name may hold one.
std::pair<std::string, std::string_view> splitAssignment(std::string_view text, std::string_view example) {
    const std::size_t equals = text.rfind('=');
    require(equals != std::string_view::npos && equals > 0, "'{}' should look like {}", text, example);
    return {std::string(trimmed(text.substr(0, equals))), trimmed(text.substr(equals + 1))};
}

Shape parseDimensions(std::string_view text) {
    Shape shape;
    for (const std::string_view dimension : splitAt(text, "xX,")) {
        shape.push_back(parseNumber<std::int32_t>(dimension));
    }
    require(shape.size() <= limits::rank, "the rank {} is past the limit of {}", shape.size(), limits::rank);
    elementCount(shape);  // Refuses a negative or an overflowing one.
    return shape;
}

template <typename Number>
std::vector<std::string> spelledAssignments(const std::map<std::string, Number>& numbers) {
    std::vector<std::string> texts;
    texts.reserve(numbers.size());
    for (const auto& [name, number] : numbers) {
        texts.push_back(fmt::format("{}={}", name, number));
    }
    return texts;
}

}  // namespace

void readValue(std::string_view text, bool& value) {
    require(text == "true" || text == "false", "'{}' is neither true nor false", text);
    value = text == "true";
}

void readValue(std::string_view text, std::string& value) {
    value = text;
}

void readValue(std::string_view text, std::optional<std::int32_t>& value) {
    value = parseNumber<std::int32_t>(text);
}

void readValue(std::string_view text, Bytes& value) {
    value = parseSize(text);
}

void readValue(std::string_view text, std::optional<Bytes>& value) {
    value = parseSize(text);
}

void readValue(std::string_view text, std::map<std::string, Shape>& shapes) {
    const auto [input, dimensions] = splitAssignment(text, "0=1x96x96x3");
    shapes[input] = parseDimensions(dimensions);
}

void readValue(std::string_view text, std::map<std::string, Bytes>& sizes) {
    const auto [name, sizeText] = splitAssignment(text, "CONV_2D=4KiB or 3=512");
    const Bytes size = parseSize(sizeText);
    require(size <= limits::bufferSize, "{} is past the limit of {}", sizeText,
            roundedSize(limits::bufferSize));
    sizes[name] = size;
}

void readValue(std::string_view text, std::map<std::string, std::int32_t>& counts) {
    const auto [name, count] = splitAssignment(text, "3=16");
    counts[name] = parseNumber<std::int32_t>(count);
}

void readValue(std::string_view text, std::vector<Bank>& banks) {
    const auto [name, size] = splitAssignment(text, "dtcm=128KiB");
    addBank(banks, {name, parseSize(size)});
}

void readValue(std::string_view text, TrainableOps& operators) {
    operators.clear();
    for (const std::string_view item : splitAt(text, ",;")) {
        if (item.empty()) {
            continue;
        }
        const std::size_t colon = item.find(':');
        addTrainableOp(operators, OperatorIndex(parseNumber<std::int32_t>(trimmed(item.substr(0, colon)))),
                       colon == std::string_view::npos
                           ? TrainedPart::All
                           : parseName<TrainedPart>(item.substr(colon + 1), "trained part"));
    }
    require(!operators.empty(), "it names no operator");
}

void addTrainableOp(TrainableOps& operators, OperatorIndex op, TrainedPart part) {
    require(op.valid(), "there is no operator {}", op);
    const auto [entry, added] = operators.emplace(op, part);
    require(added || entry->second == part, "operator {} is listed as both {} and {}", op,
            nameOf(entry->second), nameOf(part));
}

std::vector<std::string> spelledValues(bool value) {
    return spelledValues(std::string(value ? "true" : ""));
}

std::vector<std::string> spelledValues(const std::string& value) {
    return value.empty() ? std::vector<std::string>() : std::vector{value};
}

std::vector<std::string> spelledValues(const std::optional<std::int32_t>& value) {
    return spelledValues(value ? std::to_string(*value) : std::string());
}

std::vector<std::string> spelledValues(Bytes value) {
    return spelledValues(value == 0_B ? std::string() : std::to_string(value.value));
}

std::vector<std::string> spelledValues(const std::optional<Bytes>& value) {
    return spelledValues(value ? std::to_string(value->value) : std::string());
}

std::vector<std::string> spelledValues(const std::map<std::string, Shape>& shapes) {
    std::vector<std::string> texts;
    texts.reserve(shapes.size());
    for (const auto& [input, shape] : shapes) {
        texts.push_back(fmt::format("{}={}", input, fmt::join(shape, "x")));
    }
    return texts;
}

std::vector<std::string> spelledValues(const std::map<std::string, Bytes>& sizes) {
    return spelledAssignments(sizes);
}

std::vector<std::string> spelledValues(const std::map<std::string, std::int32_t>& counts) {
    return spelledAssignments(counts);
}

std::vector<std::string> spelledValues(const std::vector<Bank>& banks) {
    std::vector<std::string> texts;
    texts.reserve(banks.size());
    for (const Bank& bank : banks) {
        texts.push_back(fmt::format("{}={}", bank.name, bank.capacity));
    }
    return texts;
}

std::vector<std::string> spelledValues(const TrainableOps& operators) {
    return spelledValues(trainableOpsText(operators));
}

}  // namespace arenascope
