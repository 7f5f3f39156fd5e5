#include "core/compile/c_constants.h"

#include <cmath>

#include "core/base/error.h"

namespace arenascope {
namespace {

template <typename T>
void appendValues(std::string& text, ConstData bytes, std::size_t inLine) {
    const std::span<const T> values = viewAs<T>(bytes);
    for (std::size_t at = 0; at < values.size(); ++at) {
        text += at % inLine == 0 ? "\n    " : " ";
        if constexpr (std::is_floating_point_v<T>) {
            text += cFloat(values[at]);
        } else {
            text += fmt::format_int(values[at]).c_str();
        }
        text += ',';
    }
}

/// The initialiser of a struct, without the fields that are 0.
class Initializer {
public:
    void add(std::string_view name, std::int32_t value) { addIf(value != 0, name, std::to_string(value)); }
    void add(std::string_view name, float value) { addIf(value != 0, name, cFloat(value)); }
    void add(std::string_view name, const as_axis& axis) {
        addList(name, {axis.input, axis.output, axis.filter, axis.stride, axis.dilation, axis.padding});
    }
    void add(std::string_view name, const as_scale& scale) {
        addList(name, {scale.zero, scale.multiplier, scale.shift});
    }
    void addIf(bool wanted, std::string_view name, std::string_view value) {
        constexpr std::size_t lineLength = 104;
        if (wanted) {
            const std::string field = fmt::format(".{} = {}", name, value);
            const bool isFull = text.size() - lineStart_ + field.size() > lineLength;
            text += text.empty() ? "" : isFull ? ",\n     " : ", ";
            lineStart_ = isFull ? text.size() : lineStart_;
            text += field;
        }
    }

    std::string text;

private:
    void addList(std::string_view name, const std::vector<std::int32_t>& values) {
        addIf(std::ranges::count(values, 0) < std::ssize(values), name,
              fmt::format("{{{}}}", fmt::join(values, ", ")));
    }

    std::size_t lineStart_ = 0;
};

}  // namespace

std::string cFloat(float value) {
    if (!std::isfinite(value)) {
        return std::isnan(value) ? "NAN" : value > 0 ? "INFINITY" : "-INFINITY";
    }
    const std::string digits = fmt::format("{}", value);
    return digits + (digits.find_first_of(".e") == std::string::npos ? ".0F" : "F");
}

std::string CConstants::addTable(const Table& table, std::string_view kind, std::string_view comment) {
    const ConstData bytes = table.values.bytes;
    require(Bytes(bytes.size()) == table.size, "the weights of {} lie in another file", comment);
    const auto [entry, isNew] = tableNames_.try_emplace({table.type, asText(bytes)},
                                                        fmt::format("as_{}_{}", kind, tableNames_.size()));
    if (isNew) {
        const bool isReal = table.type == ElementType::Float32;
        tables_ += fmt::format("/* {} */\nstatic const {} {}[] = {{", comment,
                               isReal ? "float" : fmt::format("{}_t", typeName(table.type)), entry->second);
        switch (table.type) {
            case ElementType::Float32: appendValues<float>(tables_, bytes, 6); break;
            case ElementType::Int32: appendValues<std::int32_t>(tables_, bytes, 8); break;
            case ElementType::Int8: appendValues<std::int8_t>(tables_, bytes, 16); break;
            default: appendValues<std::uint8_t>(tables_, bytes, 16);
        }
        tables_ += "\n};\n\n";
    }
    return entry->second;
}

std::size_t CConstants::addLayer(const KernelSettings& settings, std::string_view comment) {
    if (const auto known = known_.find(&settings); known != known_.end()) {
        return known->second;
    }
    const as_layer& layer = settings.fields;
    Initializer fields;
    fields.add("rows", layer.rows);
    fields.add("columns", layer.columns);
    fields.add("input_channels", layer.input_channels);
    fields.add("output_channels", layer.output_channels);
    fields.add("groups", layer.groups);
    fields.add("loops", layer.loops);
    constexpr std::array names{"places", "weights",        "bias",          "multipliers",
                               "shifts", "constant_input", "constant_other"};
    for (std::size_t at = 0; const Table* table : settings.tables()) {
        if (const char* name = names.at(at++); table->size > 0_B) {
            fields.addIf(true, name, addTable(*table, name, comment));
        }
    }
    fields.add("input", layer.input);
    fields.add("other", layer.other);
    fields.add("output", layer.output);
    fields.add("low", layer.low);
    fields.add("high", layer.high);
    fields.add("real_low", layer.real_low);
    fields.add("real_high", layer.real_high);
    fields.add("factor", layer.factor);
    fields.addIf(layer.store != AS_SET, "store", layer.store == AS_ADD ? "AS_ADD" : "AS_DESCEND");
    const auto [entry, isNew] = layerIndexes_.try_emplace(fields.text, layerIndexes_.size());
    if (isNew) {
        layers_ += fmt::format("    /* {}: {} */\n    {{{}}},\n", entry->second, comment, fields.text);
    }
    return known_[&settings] = entry->second;
}

std::string CConstants::text() const {
    return tables_ + (layers_.empty()
                          ? ""
                          : fmt::format("static const struct as_layer as_layers[] = {{\n{}}};\n\n", layers_));
}

}  // namespace arenascope
