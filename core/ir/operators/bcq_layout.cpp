#include "core/ir/operators/bcq_layout.h"

#include "core/ir/operators/operand_checks.h"
#include "core/ir/operators/shape_math.h"

namespace arenascope {

BcqLayout::BcqLayout(const Operands& operands)
    : scalesSlot(operands.op->code == OpCode::BCQ_GATHER ? 0 : 1),
      codesSlot(scalesSlot + 1),
      columns(operands.options().hiddenSize) {
    const Tensor& list = operands.input(scalesSlot + 3);
    requireRank(list, "the list of clusters", 2);
    clusters = parameterValues(list, "the list of clusters", 2 * std::int64_t{list.shape[0]});
    std::int32_t codes = 0;
    for (std::size_t at = 0; at < clusters.size(); at += 2) {
        require(clusters[at] > 0 && clusters[at + 1] >= 0, "cluster {} has {} rows of {} bits", at / 2,
                clusters[at + 1], clusters[at]);
        rows = toDimension(rows + clusters[at + 1]);
        codes = toDimension(codes + clusters[at] * clusters[at + 1]);
    }
    require(columns > 0, "the hidden size is {}", columns);
    words = (std::int64_t{columns} + 31) / 32;
    requireElements(operands.input(scalesSlot), "the list of scales", codes);
    requireElements(operands.input(codesSlot), "the binary codes", codes * words);
}

}  // namespace arenascope
