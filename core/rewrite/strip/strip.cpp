#include "core/rewrite/strip/strip.h"

#include <algorithm>

#include "core/ir/compression.h"
#include "core/model_file/appended_zip.h"
#include "core/model_file/file_account.h"
#include "core/model_file/file_stripper.h"
#include "core/model_file/model_reader.h"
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

std::string strippedBytes(const Model& model, const Model& original) {
    std::set<std::string, std::less<>> kept;
    for (const auto& [name, content] : model.metadata) {
        if (!isDesktopMetadata(name)) {
            kept.insert(name);
        }
    }
    const std::string flatbuffer = strippedFile(model, kept);
    // In a rewrite, tables that it has replaced could pass for an appendix.
    return flatbuffer + appendixAt(flatbuffer.size(), unknownAppendixOf(original));
}

}  // namespace

StrippedExtras extrasOf(const Model& original) {
    StrippedExtras extras;
    for (const auto& [name, content] : original.metadata) {
        if (name != offlinePlanName && name != compressionMetadataName) {
            (isDesktopMetadata(name) ? extras.dropped : extras.kept).push_back("metadata " + name);
        }
    }
    const ConstData unknown = unknownAppendixOf(original);
    if (const std::optional<AppendedZip> zip = zipAtEndOf(appendixOf(original))) {
        for (const std::string& name : zip->names) {
            (unknown.empty() ? extras.dropped : extras.kept).push_back("appended file " + name);
        }
    } else if (!unknown.empty()) {
        extras.kept.push_back(counted(std::ssize(unknown), "appended byte"));
    }
    return extras;
}

Optimization stripped(Optimization result, const std::stop_token& stop) {
    const ModelPtr full = result.model;
    const PlanOptions& options = result.after->schedule.options;
    require(traitsOf(options).readsOfflinePlan,
            "--strip knows only what TFLite Micro reads, and this model is planned for {}",
            nameOf(traitsOf(options).runtime));
    // The stripped file would no longer show that its shapes are placeholders.
    const std::string open = openInputsText(*full, options);
    require(open.empty(), "{} cannot be stripped: {}", full->name, open);
    const std::string bytes = within(full->name + " cannot be stripped",
                                     [&] { return strippedBytes(*full, *result.before->schedule.model); });
    if (bytes.size() >= full->file.bytes.size()) {
        return result;
    }
    const ModelPtr model = parseModel(copyToSharedData(asData(bytes)),
                                      result.changesModel() ? full->name : nameOfRewrite(full->name));
    const PlanPtr plan = planModel(model, options, stop);
    if (plan->requiredBytes != result.after->requiredBytes || plan->offsets != result.after->offsets) {
        throw RunError(
            fmt::format("{}: the stripped model gets another plan, so nothing was written", full->name));
    }
    const Verification verification = verifyRewrite(full, plan);
    if (!result.changesModel()) {
        result.verification = verification;
    }
    result.model = model;
    result.after = plan;
    return result;
}

}  // namespace arenascope
