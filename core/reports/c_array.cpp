#include "core/reports/c_array.h"

#include <algorithm>
#include <fmt/format.h>

#include "core/base/text.h"
#include "core/reports/c_text.h"

namespace arenascope {
namespace {

constexpr std::size_t bytesPerLine = 16;

}  // namespace

std::string cOverlapGuards(const std::vector<OverlapHazard>& hazards) {
    std::string guards;
    for (const OverlapHazard& hazard : hazards) {
        guards += fmt::format(
            "\n#if {}\n#error \"With its overlaps, this model {}. Run arenascope optimize with "
            "--cpu.\"\n#endif\n",
            hazard.kernels->buildCondition, hazard.text());
    }
    return guards;
}

std::string cArraySource(ConstData model, const Path& file, const std::vector<OverlapHazard>& hazards) {
    const std::string name = cIdentifier(file);
    std::string source = "/* Written by arenascope optimize. */\n";
    if (isCHeader(file)) {
        source += "#pragma once\n";
    }
    source += cOverlapGuards(hazards);
    source += "\n#ifndef __cplusplus\n#include <stdalign.h>\n#endif\n\n";
    if (!isCHeader(file)) {
        source += fmt::format(
            "extern const unsigned char {0}_data[];\nextern const unsigned int {0}_size;\n\n", name);
    }
    const std::string_view linkage = isCHeader(file) ? "static " : "";
    source += fmt::format("alignas(16) {}const unsigned char {}_data[] = {{\n", linkage, name);
    const std::span bytes = viewAs<unsigned char>(model);
    for (std::size_t first = 0; first < bytes.size(); first += bytesPerLine) {
        source +=
            fmt::format("    {:#04x},\n",
                        fmt::join(bytes.subspan(first, std::min(bytesPerLine, bytes.size() - first)), ", "));
    }
    return source + fmt::format("}};\n{}const unsigned int {}_size = {};\n", linkage, name, model.size());
}

}  // namespace arenascope
