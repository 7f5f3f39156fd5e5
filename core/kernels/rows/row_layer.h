#pragma once

#include <array>
#include <memory>
#include <vector>

#include "core/base/files.h"
#include "core/ir/operator_rules.h"
#include "core/kernels/portable/layer.h"

namespace arenascope {

// An operator as calls of the portable kernels on some of its rows. A CONCATENATION along the channels:
//
//     layer   rows 0 to 7 of the output, which one step makes a few at a time
//     part 0  as_copy, for rows 0 to 7, with one source: the same rows of input 0
//     part 1  as_copy, for rows 0 to 7, with one source: the same rows of input 1
//
// Along the rows it would have the same parts, each for its own rows.

using ValueIndex = Index<struct RowValueTag>;
using LayerIndex = Index<struct RowLayerTag>;

enum class PortableKernel : std::int8_t {
#define PORTABLE_KERNEL(name, function) name,
#include "core/kernels/portable/kernels.inc"
#undef PORTABLE_KERNEL
};

/// "as_convolve_s8".
std::string_view functionName(PortableKernel kernel);

/// An array that a generated program keeps in flash.
struct Table {
    ElementType type = ElementType::Int8;
    Bytes size;         ///< 0 if there is no such table.
    SharedData values;  ///< Aligned for the type. Empty for the weights of a what-if model.

    /// It shares the model's bytes where it can.
    static Table of(const Tensor& constant);
    template <typename Values>
    static Table of(ElementType type, const Values& values) {
        const ConstData bytes = std::as_bytes(std::span(values));
        return {type, Bytes(bytes.size()), copyToSharedData(bytes)};
    }
};

/// What a kernel is told of its layer. The tables stand for the pointers of `fields`.
struct KernelSettings {
    as_layer fields{};
    Table places;
    Table weights;
    Table bias;
    Table multipliers;
    Table shifts;
    std::array<Table, 2> constants;  ///< For each source that is one.

    [[nodiscard]] std::array<const Table*, 7> tables() const {
        return {&places, &weights, &bias, &multipliers, &shifts, constants.data(), &constants[1]};
    }
};

/// What a part reads of one operand.
struct RowSource {
    std::int32_t slot = 0;
    RowReach reach;
    std::int32_t rows = 1;
    Bytes rowSize;
    Bytes start;       ///< Of its row 0, in the operand.
    ValueIndex value;  ///< Invalid for a constant.

    /// For rows that are counted from the part's first.
    [[nodiscard]] Range rowsRead(Range made) const;
    [[nodiscard]] ByteRange bytesRead(Range made) const;
};

struct RowPart {
    PortableKernel kernel = PortableKernel::Copy;
    Range rows;  ///< The layer's rows in which it has work.
    std::vector<RowSource> sources;
    std::shared_ptr<const KernelSettings> settings;

    /// Makes that source the constant.
    void readConstant(std::size_t source, const Tensor& constant);
    /// The row of input 0 at which a call's input starts. A kernel that walks has no use for it.
    [[nodiscard]] std::int32_t inputRowOf(Range made) const {
        return sources.empty() || settings->fields.loops > 0 ? 0 : sources.front().rowsRead(made).begin;
    }
    /// Its share of some of the layer's rows, counted from its own first. May be empty.
    [[nodiscard]] Range shareOf(Range layerRows) const {
        const Range own = rows.shared(layerRows);
        return {own.begin - rows.begin, own.end - rows.begin};
    }
};

/// Makes one output of an operator.
struct RowLayer {
    OperatorIndex op;  ///< Invalid for the layer that asks the application for the input's rows.
    std::int32_t slot = 0;
    std::int32_t rows = 1;
    Bytes rowSize;  ///< With `sums`, the size of the whole output.
    /// If not 0, the rows are the input's, and the output comes with the last. Until then it keeps so many
    /// bytes of sums.
    Bytes sums;
    std::vector<RowPart> parts;

    ValueIndex output;
    std::vector<LayerIndex> waitsFor;  ///< Those that use the same variable earlier.

    /// The bytes of the output that exist once so many rows are done.
    [[nodiscard]] Bytes madeBy(std::int32_t done) const {
        return sums == 0_B ? rowSize * done : done == rows ? rowSize : 0_B;
    }
    [[nodiscard]] bool keepsSums(Range made) const { return sums > 0_B && made.count() < rows; }
};

/// Runs the part's kernel on this computer. The call's pointers to constants are filled in. `weights` and
/// `bias` stand in for the settings' own, unless they are null.
void runPart(const RowPart& part, Range rows, as_call call, const void* weights = nullptr,
             const void* bias = nullptr);

}  // namespace arenascope
