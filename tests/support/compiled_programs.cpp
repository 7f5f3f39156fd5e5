#include "tests/support/compiled_programs.h"

#include "core/model_file/building/network.h"
#include "tests/support/program.h"

namespace arenascope::testing {

ModelPtr streamingModel() {
    using enum OpCode;
    Network net(1);
    ModelBuilder& builder = net.builder;
    const auto handle = [&] {
        const TensorIndex result = builder.tensor({}, ElementType::Resource);
        builder.add({VAR_HANDLE, {}, {result}, {.present = true, .sharedName = "history"}});
        return result;
    };
    const Shape history{1, 3, 1, 2};
    const GraphIndex start = builder.addGraph();
    builder.add({ASSIGN_VARIABLE, {handle(), builder.floats(history, {1, 2, 3, 4, 5, 6})}, {}});

    builder.select(mainGraph);
    const TensorIndex input = net.input({1, 1, 1, 2});
    builder.add({CALL_ONCE, {}, {}, {.present = true, .firstChild = start}});
    const TensorIndex variable = handle();
    const TensorIndex earlier = builder.tensor(history);
    builder.add({READ_VARIABLE, {variable}, {earlier}});
    const TensorIndex all = builder.apply(CONCATENATION, {earlier, input}, {.axis = 1});
    builder.add({ASSIGN_VARIABLE,
                 {variable, builder.apply(SLICE, {all, builder.integers({4}, {0, 1, 0, 0}),
                                                  builder.integers({4}, history)})},
                 {}});
    builder.output(net.globalMean(all));
    return builder.build(ModelFormat::Tflite);
}

PlanOptions compiledOptions(KernelLibrary kernels, Cpu cpu, bool takesRows) {
    return {.runtime = {.name = Runtime::Compiled, .inputRows = takesRows},
            .device = {.cpu = cpu, .kernels = kernels}};
}

QString failureOfCProgram(const QString& folder) {
    const ProgramResult result = runShell(
        "cc -std=c99 -pedantic -Wall -Wextra -Wvla -Wshadow -Werror -fsanitize=address,undefined "
        "-fno-sanitize-recover=all *.c -lm -o program && ./program",
        folder);
    return result.status == 0 ? QString()
                              : QString("status %1: ").arg(result.status) + result.output + result.errors;
}

}  // namespace arenascope::testing
