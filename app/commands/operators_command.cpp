#include <algorithm>
#include <fmt/format.h>

#include "app/commands/command.h"
#include "core/base/text.h"
#include "core/execution/operator_support.h"

namespace arenascope {
namespace {

class OperatorsCommand : public Command {
public:
    explicit OperatorsCommand(Flags& flags) {
        flags.toggle("--markdown", markdown_, "Print only the table, in Markdown");
    }

    ExitStatus run() override {
        const std::vector<OperatorSupport> operators = supportedOperators();
        printRow("operator", "backward", "sharing", "compiled", "runs with");
        if (markdown_) {
            printRow("---", "---", "---", "---", "---");
        }
        for (const OperatorSupport& op : operators) {
            printRow(op.name, op.trains ? "yes" : "-", op.sharing.empty() ? "-" : op.sharing,
                     op.compiled.empty() ? "-" : op.compiled,
                     op.types.empty() ? "nothing: it only plans" : op.types);
        }
        if (!markdown_) {
            fmt::print(
                "\n{} run. Any other, custom ones too, plans with the shapes in the file.\n",
                counted(std::ranges::count_if(operators, [](const auto& op) { return !op.types.empty(); }),
                        "operator"));
        }
        return ExitStatus::Done;
    }

private:
    void printRow(std::string_view name, std::string_view trains, std::string_view sharing,
                  std::string_view compiled, std::string_view types) const {
        if (markdown_) {
            fmt::print("| {} | {} | {} | {} | {} |\n", name, trains, sharing, compiled, types);
        } else {
            fmt::print("{:30}{:10}{:10}{:10}{}\n", name, trains, sharing, compiled, types);
        }
    }

    bool markdown_ = false;
};

const CommandEntry operatorsEntry("operators", "List the operators that plan, run, train and compile",
                                  makeCommand<OperatorsCommand>);

}  // namespace
}  // namespace arenascope
