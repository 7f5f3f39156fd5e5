// Plans a model with a float input and output, and runs it on another thread.
#include <arenascope/execution.h>
#include <iostream>

int main(int argc, char** argv) try {
    using namespace arenascope::api;
    if (argc != 2) {
        std::cerr << "usage: embed MODEL\n";
        return 2;
    }
    const Plan plan(Model(argv[1]), {.runtime = "ideal"});
    std::cout << "needs " << plan.requiredBytes() << " bytes\n";

    Execution execution(plan, {.check = true});
    const std::vector<float> input(execution.inputInfo(0).bytes / sizeof(float), 0.5F);
    std::vector<float> output(execution.outputInfo(0).bytes / sizeof(float));
    execution.setInput(0, std::as_bytes(std::span(input)));
    execution.setOutput(0, std::as_writable_bytes(std::span(output)));
    execution.startExecute();
    execution.waitFinish();

    for (const float value : output) {
        std::cout << value << '\n';
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
