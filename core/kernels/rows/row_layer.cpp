#include "core/kernels/rows/row_layer.h"

#include <algorithm>

#include "core/kernels/portable/kernels.h"

namespace arenascope {
namespace {

struct PortableFunction {
    std::string_view name;
    void (*run)(const as_layer*, const as_call*);
};

constexpr std::array portableFunctions{
#define PORTABLE_KERNEL(name, function) PortableFunction{#function, function},
#include "core/kernels/portable/kernels.inc"
#undef PORTABLE_KERNEL
};

const std::int32_t* wordsOf(const Table& table) {
    return viewAs<std::int32_t>(table.values.bytes).data();
}

}  // namespace

std::string_view functionName(PortableKernel kernel) {
    return portableFunctions.at(static_cast<std::size_t>(kernel)).name;
}

Table Table::of(const Tensor& constant) {
    const bool isAligned =
        reinterpret_cast<std::uintptr_t>(constant.data.data()) % sizeOf(constant.type, {}).count() == 0;
    return {constant.type, constant.size(),
            isAligned ? SharedData{constant.data} : copyToSharedData(constant.data)};
}

Range RowSource::rowsRead(Range made) const {
    const Range read = reach.rowsRead(made);
    return {std::clamp(read.begin, 0, rows), std::clamp(read.end, 0, rows)};
}

ByteRange RowSource::bytesRead(Range made) const {
    const Range read = rowsRead(made);
    return {start + rowSize * read.begin, start + rowSize * read.end};
}

void RowPart::readConstant(std::size_t source, const Tensor& constant) {
    auto own = std::make_shared<KernelSettings>(*settings);
    own->constants.at(source) = Table::of(constant);
    settings = std::move(own);
}

void runPart(const RowPart& part, Range rows, as_call call, const void* weights, const void* bias) {
    const KernelSettings& settings = *part.settings;
    as_layer layer = settings.fields;
    layer.places = wordsOf(settings.places);
    layer.weights = weights != nullptr ? weights : settings.weights.values.bytes.data();
    layer.bias = bias != nullptr ? bias : settings.bias.values.bytes.data();
    layer.multipliers = wordsOf(settings.multipliers);
    layer.shifts = wordsOf(settings.shifts);
    for (std::size_t at = 0; at < part.sources.size(); ++at) {
        if (const ConstData constant = settings.constants.at(at).values.bytes; !constant.empty()) {
            (at == 0 ? call.input : call.other) =
                constant.data() + part.sources[at].bytesRead(rows).begin.value;
        }
    }
    call.first = rows.begin;
    call.count = rows.count();
    call.input_row = part.inputRowOf(rows);
    portableFunctions.at(static_cast<std::size_t>(part.kernel)).run(&layer, &call);
}

}  // namespace arenascope
