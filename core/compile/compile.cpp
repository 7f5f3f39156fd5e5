#include "core/compile/compile.h"

#include "core/base/error.h"
#include "core/compile/c_interface.h"
#include "core/compile/c_program.h"
#include "core/planning/options/runtime_traits.h"
#include "core/reports/c_self_test.h"
#include "core/reports/c_text.h"

namespace arenascope {

PlanOptions compilingOptions(PlanOptions options) {
    const Runtime compiled = std::ranges::find_if(allRuntimes(), &RuntimeTraits::generatesCode)->runtime;
    require(options.runtime.name.value_or(compiled) == compiled,
            "a generated program is a runtime of its own, so leave out {}", mention("runtime"));
    options.runtime.name = compiled;
    return options;
}

Path headerOfProgram(const Path& source) {
    require(source.extension() == ".c", "{}: name the program NAME.c; its header becomes NAME.h",
            source.string());
    const std::string name = source.filename().string();
    require(std::ranges::none_of(name,
                                 [](unsigned char letter) {
                                     return letter < ' ' ||
                                            std::string_view("\"\\?").find(static_cast<char>(letter)) !=
                                                std::string_view::npos;
                                 }),
            "{}: C cannot include a header of such a name", source.string());
    return Path(source).replace_extension(".h");
}

CompiledProgram compilePlan(const ModelPtr& model, const PlanPtr& plan, const Path& source) {
    const Schedule& schedule = plan->schedule;
    require(schedule.model && traitsOf(schedule.options).generatesCode,
            "only a model's plan under {} can be written as C", mention("runtime", "compiled"));
    require(!schedule.model->imagined,
            "a what-if model has no weights, so it cannot be written; convert or train it first");
    for (const Finding& finding : plan->findings) {
        if (finding.level == Level::Error || finding.kind == FindingKind::Misaligned ||
            finding.kind == FindingKind::OpenShape) {
            throw RunError(fmt::format("{}: nothing was written: {}", model->name, finding.message));
        }
    }
    const std::string header = headerOfProgram(source).filename().string();
    const Verification verification = schedule.training
                                          ? verifyTraining(model, plan)
                                          : verifyRewrite(model, plan, Agreement::ToRoundingOfSums);
    if (!verification.ran) {
        throw RunError(fmt::format("{}: nothing was written. {}", model->name, verification.text));
    }
    return {cProgramSource(*plan, cIdentifier(source), header), cProgramHeader(*plan, cIdentifier(source)),
            verification};
}

void writeProgram(const CompiledProgram& program, const Path& source) {
    const Path header = headerOfProgram(source);
    const std::optional<std::string> before =
        is_regular_file(header) ? std::optional(readFile(header)) : std::nullopt;
    writeFile(header, program.header);
    try {
        writeFile(source, program.source);
    } catch (const std::exception&) {
        before ? writeFile(header, *before) : void(remove(header));
        throw;
    }
}

std::string compiledSelfTest(const SelfTest& test, const Plan& plan, const Path& source, const Path& file) {
    require(!plan.schedule.training, "{}: a self-test checks a program that only predicts, so leave out {}",
            file.string(), mention("mode", "training"));
    require(cIdentifier(file) != cIdentifier(source), "{}: give the self-test another name than the program",
            file.string());
    return cSelfTestSource(test, file, cSelfTestUsage(plan, cIdentifier(source)));
}

}  // namespace arenascope
