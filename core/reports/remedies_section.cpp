#include "core/reports/remedies_section.h"

#include <fmt/format.h>

#include "core/planning/options/option_flags.h"
#include "core/planning/options/runtime_traits.h"
#include "core/reports/c_text.h"

namespace arenascope {

namespace {

/// A name after the model's own, and that of none of `taken`.
Path smallerFileOf(const Path& model, ModelFormat format, const std::vector<Path>& taken) {
    const Path stem = (model.has_filename() ? model : model.parent_path()).stem();
    for (int number = 1;; ++number) {
        Path name = fmt::format("{}_smaller{}.{}", stem.string(), number == 1 ? "" : std::to_string(number),
                                format == ModelFormat::Circle ? "circle" : "tflite");
        if (std::ranges::count(taken, name, &Path::filename) == 0) {
            return name;
        }
    }
}

}  // namespace

LazyRemedies remediesToReport(const std::vector<ModelPtr>& models, const Firmware& firmware,
                              const std::stop_token& stop) {
    const bool isWanted = !models.empty() && firmware.verdict && !firmware.fits();
    return std::async(std::launch::deferred, [=, options = firmware.options] {
        return isWanted ? findRemedies(models, options, stop) : Remedies{};
    });
}

std::string_view remediesHeading(const Remedies& remedies) {
    return !remedies.given->verdict ? "Ways to need less"
           : remedies.given->fits() ? "Ways into a faster bank"
                                    : "Ways to fit";
}

std::vector<std::string> commandsOf(const Remedy& remedy, const std::vector<Path>& files) {
    std::vector<std::string> commands;
    std::vector<Path> written = files;
    std::vector<Path> taken = files;
    for (const auto& [model, passes, options, rewrite] : remedy.rewrites) {
        written[model] = taken.emplace_back(smallerFileOf(files[model], rewrite.model->format, taken));
        commands.push_back(fmt::format("arenascope optimize {} {}{}{} -o {}", shellPath(files[model]),
                                       passes.tile       ? "--tile "
                                       : passes.simplify ? "--simplify "
                                                         : "",
                                       passes.strip ? "--strip " : "", flagsOf(options),
                                       shellPath(written[model])));
    }
    if (traitsOf(remedy.options).generatesCode && files.size() == 1 && !remedy.options.whatIf.any()) {
        const Path source =
            cIdentifier(files[0].has_filename() ? files[0] : files[0].parent_path()) + "_program.c";
        commands.push_back(fmt::format("arenascope compile {} {} -o {}", shellPath(files[0]),
                                       flagsOf(remedy.options), shellPath(source)));
    }
    if (commands.empty() || files.size() > 1) {
        std::vector<std::string> words;
        for (std::size_t position = 0; position < files.size(); ++position) {
            words.push_back(shellPath(written[remedy.order.empty() ? position : remedy.order[position]]));
        }
        commands.push_back(
            fmt::format("arenascope plan {} {}", fmt::join(words, " "), flagsOf(remedy.options)));
    }
    return commands;
}

PageSection remediesSection(const Remedies& remedies, std::vector<Path> files) {
    if (!remedies.given) {
        return {};
    }
    for (std::size_t model = files.size(); model < remedies.given->plans.size(); ++model) {
        files.emplace_back(remedies.given->nameOf(model));
    }
    const bool hasBudget = remedies.given->verdict.has_value();
    PageSection section{
        std::string(remediesHeading(remedies)),
        {{"Remedy"}, {"Bytes", PageColumn::Right}, {"Cost"}, {"Command", PageColumn::Left, true}}};
    section.anchor = "remedies";
    for (const Remedy& remedy : remedies.ranked) {
        const std::string_view outcome = !hasBudget || remedy.fits ? ""
                                         : remedy.undecided        ? " (undecided)"
                                                                   : " (not enough)";
        section.rows.push_back(
            {fmt::format("{}{}", remedy.title, outcome),
             std::string(hedgeOf(remedy.certainty)) + groupedDigits(remedy.requiredBytes.value),
             remedy.cost + (remedy.stockRuntime ? "" : "; not on a stock runtime"),
             fmt::to_string(fmt::join(commandsOf(remedy, files), " && "))});
    }
    if (remedies.floor) {
        section.lines.push_back(fmt::format("{} {}", remedies.conclusion(), remedies.floor->explanation));
    }
    return section;
}

}  // namespace arenascope
