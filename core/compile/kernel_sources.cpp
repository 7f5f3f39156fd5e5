#include "core/compile/kernel_sources.h"

#include <regex>
#include <set>
#include <vector>

#include "core/base/embedded.h"

namespace arenascope {
namespace {

/// Each needs only those before it.
constexpr std::array sourceFiles{"layer.h",     "common.h",          "convolutions.c", "pools.c",
                                 "softmax.c",   "functions.c",       "combinations.c", "movement.c",
                                 "gradients.c", "image_gradients.c", "training.c",     "cmsis_nn_calls.c"};

/// One definition with its comment.
struct Paragraph {
    std::string_view text;
    std::vector<std::string> names;  ///< The first is the one that it defines.
};

/// Our identifiers outside the comments, in their order.
std::vector<std::string> namesIn(std::string_view code) {
    static const std::regex name(R"(\b(as_\w+|AS_\w+))");
    std::vector<std::string> names;
    while (!code.empty()) {
        const std::string_view plain = code.substr(0, code.find("/*"));
        for (std::cregex_iterator match(plain.begin(), plain.end(), name); match != std::cregex_iterator();
             ++match) {
            names.push_back(match->str());
        }
        const std::size_t end = code.find("*/", plain.size());
        code.remove_prefix(end == std::string_view::npos ? code.size() : end + 2);
    }
    return names;
}

/// A macro or a type is named first. A function's name is followed by its arguments.
Paragraph paragraphOf(std::string_view text) {
    static const std::regex defined(
        R"(^#define (AS_\w+)|^(?:static|AS_)[^(]*\(?\b(as_\w+)[(,]|^(?:struct|enum) (as_\w+) \{)",
        std::regex::multiline);
    Paragraph paragraph{text, namesIn(text)};
    std::cmatch match;
    if (!std::regex_search(text.begin(), text.end(), match, defined)) {
        return {};
    }
    paragraph.names.insert(paragraph.names.begin(), match.format("$1$2$3"));
    return paragraph;
}

const std::vector<Paragraph>& allParagraphs() {
    static const std::vector<Paragraph> all = [] {
        std::vector<Paragraph> paragraphs;
        for (const char* file : sourceFiles) {
            for (std::string_view rest = embeddedText(file); !rest.empty();) {
                const std::string_view text = rest.substr(0, std::min(rest.find("\n\n"), rest.size() - 1));
                if (Paragraph paragraph = paragraphOf(text); !paragraph.names.empty()) {
                    paragraphs.push_back(std::move(paragraph));
                }
                rest.remove_prefix(std::min(text.size() + 2, rest.size()));
            }
        }
        return paragraphs;
    }();
    return all;
}

}  // namespace

std::string_view functionName(CmsisKernel kernel) {
    switch (kernel) {
        case CmsisKernel::Convolution: return "as_cmsis_convolve";
        case CmsisKernel::Pointwise: return "as_cmsis_pointwise";
        case CmsisKernel::Depthwise3x3: return "as_cmsis_depthwise_3x3";
        case CmsisKernel::DepthwiseBuffered: return "as_cmsis_depthwise_buffered";
        case CmsisKernel::DepthwisePlain: return "as_cmsis_depthwise";
        case CmsisKernel::Dense: return "as_cmsis_dense";
        case CmsisKernel::MaxPool: return "as_cmsis_max_pool";
        case CmsisKernel::Add: return "as_cmsis_add";
        case CmsisKernel::Multiply: break;
    }
    return "as_cmsis_multiply";
}

std::string kernelSourcesFor(std::span<const std::string_view> names) {
    std::set<std::string> needed(names.begin(), names.end());
    std::string sources;
    for (auto paragraph = allParagraphs().rbegin(); paragraph != allParagraphs().rend(); ++paragraph) {
        if (needed.contains(paragraph->names.front())) {
            needed.insert(paragraph->names.begin(), paragraph->names.end());
            sources.insert(0, std::string(paragraph->text) + "\n\n");
        }
    }
    return sources;
}

}  // namespace arenascope
