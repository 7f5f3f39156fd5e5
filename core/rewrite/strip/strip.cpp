#include "core/rewrite/strip/strip.h"

#include <algorithm>

#include "core/ir/compression.h"
#include "core/ir/ruled_out.h"
#include "core/model_file/appended_zip.h"
#include "core/model_file/file_account.h"
#include "core/model_file/model_edit.h"
#include "core/model_file/model_reader.h"
#include "core/model_file/offline_plan.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/runtimes/open_sizes.h"
#include "core/planning/runtimes/runtimes.h"
#include "core/planning/search/plan_model.h"

namespace arenascope {
namespace {

/// It describes the inputs and outputs to apps, and names the files of the archive after the model.
constexpr const char* appMetadataName = "TFLITE_METADATA";

/// Entries that only converters, desktop runtimes and apps read.
bool isDesktopMetadata(std::string_view name) {
    constexpr std::array names{appMetadataName,       "min_runtime_version",
                               "CONVERSION_METADATA", "reduced_precision_support",
                               "CIRCLE_TRAINING",     "vela_version"};
    return std::ranges::any_of(names, [&](std::string_view known) { return known == name; });
}

/// What follows the flatbuffer, unless it is the archive that belongs to the apps' metadata.
ConstData unknownAppendixOf(const Model& model) {
    const ConstData appendix = appendixOf(model);
    const std::optional<AppendedZip> zip = zipAtEndOf(appendix);
    const bool isOnlyArchive = zip && asText(appendix).find_first_not_of('\0') == zip->start;
    return isOnlyArchive && model.metadata.contains(appMetadataName) ? ConstData() : appendix;
}

ModelPtr strippedModel(const ModelPtr& model, const Model& original) {
    require(model->format == ModelFormat::Tflite, "it is no tflite file");
    ModelEdit edit(model);
    for (const auto& [name, content] : model->metadata) {
        if (isDesktopMetadata(name)) {
            edit.removeMetadata(name);
        }
    }
    const std::string flatbuffer(asText(edit.apply(OriginalBytes::Stripped)->file.bytes));
    const std::string file = flatbuffer + appendixAt(flatbuffer.size(), unknownAppendixOf(original));
    return parseModel(copyToSharedData(asData(file)), model->name);
}

/// What has become of the parts of the file that are no part of the network.
void tellOfExtras(std::vector<std::string>& changes, const Model& original) {
    std::vector<std::string> dropped;
    std::vector<std::string> kept;
    for (const auto& [name, content] : original.metadata) {
        if (name != offlinePlanName && name != compressionMetadataName) {
            (isDesktopMetadata(name) ? dropped : kept).push_back("metadata " + name);
        }
    }
    const ConstData unknown = unknownAppendixOf(original);
    if (const std::optional<AppendedZip> zip = zipAtEndOf(appendixOf(original))) {
        for (const std::string& name : zip->names) {
            (unknown.empty() ? dropped : kept).push_back("appended file " + name);
        }
    } else if (!unknown.empty()) {
        kept.push_back(counted(std::ssize(unknown), "appended byte"));
    }
    if (!dropped.empty()) {
        changes.push_back(fmt::format("Dropped: {}.", fmt::join(dropped, ", ")));
    }
    if (!kept.empty()) {
        changes.push_back(fmt::format("Kept, since your firmware may read it: {}.", fmt::join(kept, ", ")));
    }
}

}  // namespace

Rewrite stripped(Rewrite start, const Model& original) {
    const PlanOptions& options = start.plan->schedule.options;
    ModelPtr model;
    try {
        // The stripped file would no longer show that its shapes are placeholders.
        const Sentence open = openInputsText(original, options);
        require(open.empty(), "{}", open);
        model = strippedModel(start.model, original);
    } catch (const InputError& error) {
        throw RuledOut(sentence("{} cannot be stripped: {}", original.name, sentenceOf(error)));
    }
    if (model->fileBytes() >= start.model->fileBytes()) {
        return start;
    }
    const PlanPtr plan = planWithoutAdvice(model, options);
    if (plan->requiredBytes != start.plan->requiredBytes || plan->offsets != start.plan->offsets) {
        throw RunError(
            fmt::format("{}: the stripped model gets another plan, so nothing was written", original.name));
    }
    start.model = model;
    start.plan = plan;
    tellOfExtras(start.changes, original);
    return start;
}

}  // namespace arenascope
