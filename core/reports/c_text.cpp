#include "core/reports/c_text.h"

#include <algorithm>
#include <fmt/format.h>
#include <locale>

namespace arenascope {

bool isCHeader(const Path& file) {
    return extensionOf(file) == ".h" || extensionOf(file) == ".hpp";
}

bool isCSource(const Path& file) {
    const std::string extension = extensionOf(file);
    return isCHeader(file) || extension == ".c" || extension == ".cc" || extension == ".cpp" ||
           extension == ".cxx";
}

std::string cIdentifier(const Path& file) {
    std::string name = file.stem().string();
    std::ranges::replace_if(
        name, [](char letter) { return !std::isalnum(letter, std::locale::classic()); }, '_');
    return !name.empty() && std::isalpha(name.front(), std::locale::classic()) ? name : "model_" + name;
}

std::string cMacroName(std::string identifier) {
    std::ranges::transform(identifier, identifier.begin(),
                           [](char letter) { return std::toupper(letter, std::locale::classic()); });
    return identifier;
}

std::string cLiteral(std::string_view text) {
    std::string literal = "\"";
    for (const char letter : text) {
        const bool plain = letter >= ' ' && letter <= '~' &&
                           std::string_view("\"\\?*").find(letter) == std::string_view::npos;
        literal +=
            plain ? std::string(1, letter) : fmt::format("\\{:03o}", static_cast<unsigned char>(letter));
    }
    return literal + '"';
}

}  // namespace arenascope
