#include "core/reports/c_array.h"

#include <algorithm>
#include <fmt/format.h>

#include "core/base/text.h"

namespace arenascope {
namespace {

constexpr std::size_t bytesPerLine = 16;

bool isCHeader(const Path& file) {
    return extensionOf(file) == ".h" || extensionOf(file) == ".hpp";
}

std::string identifierFor(const Path& file) {
    std::string name = file.stem().string();
    std::ranges::replace_if(
        name, [](unsigned char letter) { return letter > 127 || std::isalnum(letter) == 0; }, '_');
    return name.empty() || std::isalpha(static_cast<unsigned char>(name.front())) == 0 ? "model_" + name
                                                                                       : name;
}

}  // namespace

bool isCSource(const Path& file) {
    const std::string extension = extensionOf(file);
    return isCHeader(file) || extension == ".c" || extension == ".cc" || extension == ".cpp" ||
           extension == ".cxx";
}

std::string cArraySource(ConstData model, const Path& file) {
    const std::string name = identifierFor(file);
    std::string source = "/* Written by arenascope optimize. */\n";
    if (isCHeader(file)) {
        source += "#pragma once\n";
    }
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
