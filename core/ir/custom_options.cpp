#include "core/ir/custom_options.h"

#include <cmath>
#include <flatbuffers/flexbuffers.h>

#include "core/base/error.h"

namespace arenascope {

CustomOptions::CustomOptions(const Operator& op) {
    // The longest map that we read, that of detection post-processing, has about 250 bytes.
    constexpr std::size_t longestMap = 4096;
    if (op.customOptions.empty() || op.customOptions.size() > longestMap) {
        return;
    }
    // The copy is aligned for the map's widest values, and its last zero ends any key.
    const auto stored = viewAs<std::uint8_t>(op.customOptions);
    std::vector<std::uint8_t> bytes(stored.size() + 1);
    std::ranges::copy(stored, bytes.begin());
    std::vector<std::uint8_t> visited;
    if (!flexbuffers::VerifyBuffer(bytes.data(), stored.size(), &visited)) {
        return;
    }
    const flexbuffers::Map map = flexbuffers::GetRoot(bytes.data(), stored.size()).AsMap();
    for (std::size_t index = 0; index < std::min(map.size(), map.Keys().size()); ++index) {
        if (const flexbuffers::Reference value = map.Values()[index]; value.IsNumeric() || value.IsBool()) {
            values_[map.Keys()[index].AsKey()] = value.AsDouble();
        }
    }
}

double CustomOptions::number(const std::string& name) const {
    require(has(name), "its option '{}' is missing", name);
    return values_.at(name);
}

std::int32_t CustomOptions::integer(const std::string& name, std::int32_t least, std::int32_t most) const {
    const double value = number(name);
    require(value >= least && value <= most, "its option '{}' is {}, but must lie between {} and {}", name,
            value, least, most);
    return static_cast<std::int32_t>(value);
}

std::vector<std::uint8_t> encodeCustomOptions(const std::map<std::string, double>& values) {
    flexbuffers::Builder builder;
    const std::size_t start = builder.StartMap();
    for (const auto& [name, value] : values) {
        if (value == std::trunc(value) && std::abs(value) <= INT32_MAX) {
            builder.Int(name.c_str(), static_cast<std::int64_t>(value));
        } else {
            builder.Float(name.c_str(), static_cast<float>(value));
        }
    }
    builder.EndMap(start);
    builder.Finish();
    return builder.GetBuffer();
}

}  // namespace arenascope
