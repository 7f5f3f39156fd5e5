#include "core/rewrite/rewrite_rules.h"

#include "core/ir/ruled_out.h"
#include "core/planning/runtimes/option_rules.h"

namespace arenascope {

PlanOptions optionsOfLoading(const Model& model, PlanOptions options) {
    const RuntimeTraits& runtime = traitsOf(runtimeFor(model, options));
    const std::string_view name = nameOf(runtime.runtime);
    ruleOutUnless(runtime.ships, "optimize writes a model for a real runtime; use {}, onert or onert-micro",
                  mention("runtime", "tflm"));
    ruleOutUnless(!runtime.generatesCode, "optimize writes a model; `arenascope compile` writes the program");
    ruleOutUnless(options.training.mode == Mode::Inference,
                  "optimize is for inference; for training, use `arenascope fit`");
    ruleOutUnless(!model.package, "{}: optimize writes one model; give it each file of the package",
                  model.name);
    options.whatIf.int8InputsAndOutputs = false;
    ruleOutUnless(!options.whatIf.any(),
                  "a what-if model has no weights, so it cannot be written; convert or train it first");
    options.runtime.overlap = false;
    if (runtime.readsOfflinePlan) {
        options.runtime.keepInput = false;
        if (options.runtime.planner == Planner::Optimal) {
            options.runtime.planner.reset();
        }
    }
    options = completedOptions(model, std::move(options));
    ruleOutUnless(isStock(options), "{} does not ship with this planner; leave out {}", name,
                  mention("planner"));
    ruleOutUnless(runtime.resizes || changedInputShapes(model, options).empty(),
                  "{} takes its shapes from the file; export the model with other shapes instead of {} or {}",
                  name, mention("batch"), mention("shape"));
    const ModelPtr lengthened = withContextOf(model, options);
    ruleOutUnless(!lengthened || (runtime.resizes && !lengthened->needsExport),
                  "the file fixes its context; export the model with another instead of {}",
                  mention("context"));
    return options;
}

void requireSuitable(const RewriteGoal& goal, const PlanOptions& loading) {
    const RuntimeTraits& runtime = traitsOf(loading);
    const std::string_view name = nameOf(runtime.runtime);
    ruleOutUnless(runtime.readsOfflinePlan || !(goal.overlap || goal.passes.tile),
                  "a model cannot tell {} where its tensors go, so {} needs {}", name,
                  mention(goal.passes.tile ? "tile" : "overlap"), mention("runtime", "tflm"));
    ruleOutUnless(loading.device.cpu || !goal.overlap,
                  "no overlap is safe with every kernel library, so {} needs your device: give {} or {}, or "
                  "{} for the reference kernels",
                  mention("overlap"), mention("cpu"), mention("board"), mention("cpu", "host"));
    ruleOutUnless(!goal.passes.tile || !loading.runtime.persistent,
                  "tiling changes the tail of the arena, so {} cannot go with {}", mention("persistent"),
                  mention("tile"));
    ruleOutUnless(!goal.passes.strip || runtime.ignoresNames,
                  "{} knows only what TFLite Micro reads, and this model is planned for {}", mention("strip"),
                  name);
}

}  // namespace arenascope
