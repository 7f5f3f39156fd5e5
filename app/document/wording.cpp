#include "app/document/wording.h"

#include <QStringList>

#include "core/planning/analysis/labels.h"
#include "core/planning/options/option.h"

namespace arenascope {

QString controlText(const OptionMention& mention) {
    const auto option = std::ranges::find(optionTable(), mention.name, &Option::name);
    if (option == optionTable().end()) {
        return {};
    }
    const QString label = mention.name == "cpu" || mention.name == "board" ? "Device" : qText(option->label);
    return mention.value.empty() ? label : label + ": " + qText(mention.value);
}

QString adviceText(const Sentence& sentence) {
    // One flag may be the start of another, as --flash is of --flash-reserve.
    std::vector<OptionMention> mentions = sentence.mentions;
    std::ranges::sort(mentions, std::greater{}, &OptionMention::asFlag);
    QString text = qText(sentence);
    for (const OptionMention& mention : mentions) {
        if (const QString control = controlText(mention); !control.isEmpty()) {
            text.replace(qText(mention.asFlag()), "“" + control + "”");
        }
    }
    return text.replace("“Device” or “Device”", "“Device”");
}

QString bankText(const Plan& plan, const std::string& part) {
    if (plan.verdict && plan.verdict->banks.size() > 1) {
        for (const MemoryUse& bank : plan.verdict->banks) {
            if (std::ranges::count(bank.holds, part) > 0) {
                return " in " + qText(bank.name);
            }
        }
    }
    return {};
}

QString shortTypeText(const Step& step) {
    static const std::map<std::string, QString> abbreviations{
        {"AVERAGE_POOL_2D", "AvgPool"}, {"CONCATENATION", "Concat"}, {"DEPTHWISE_CONV_2D", "DwConv2D"},
        {"FULLY_CONNECTED", "FC"},      {"MAX_POOL_2D", "MaxPool"},  {"SGD", "SGD"}};
    if (const auto found = abbreviations.find(step.type); found != abbreviations.end()) {
        return found->second;
    }
    QString text;
    for (const QString& word : qText(step.type).split('_', Qt::SkipEmptyParts)) {
        text += word.front().isDigit() ? word : word.front().toUpper() + word.mid(1).toLower();
    }
    return text;
}

QString lifeText(const Buffer& buffer) {
    const QString first = buffer.first.valid() ? QString::number(buffer.first.value) : "start";
    return first + " – " + (buffer.last.valid() ? QString::number(buffer.last.value) : "start");
}

QString bufferSizeText(const Buffer& buffer) {
    return buffer.storage == Storage::Dynamic ? "unknown" : sizeText(buffer.size);
}

QString bytesText(Bytes size) {
    return qText(counted(size.value, "byte"));
}

QString partText(const UnplannedPart& part) {
    return qText(part.name) + " " + hedgeSignOf(part.certainty()) + sizeText(part.bytes);
}

QStringList partLines(const UnplannedPart& part) {
    constexpr std::size_t mostCauses = 8;
    QStringList lines{qText(part.name) + ": " + qText(hedgeOf(part.certainty())) + bytesText(part.bytes),
                      adviceText(part.why)};
    for (const auto& [text, bytes] : part.largestCauses(mostCauses)) {
        lines << sizeText(bytes) + ": " + qText(text);
    }
    return lines;
}

QString quantizationText(const Tensor& tensor) {
    const auto& [scales, zeroPoints, axis] = tensor.quantization;
    if (scales.empty()) {
        return {};
    }
    const auto [least, most] = std::ranges::minmax(scales);
    std::string text = scales.size() == 1 ? fmt::format("scale {:.6g}", least)
                                          : fmt::format("{} scales along axis {}, {:.3g} to {:.3g}",
                                                        scales.size(), axis, least, most);
    if (!zeroPoints.empty()) {
        const auto [lowest, highest] = std::ranges::minmax(zeroPoints);
        text += lowest == highest ? fmt::format(", zero point {}", lowest)
                                  : fmt::format(", zero points {} to {}", lowest, highest);
    }
    return qText(text);
}

QString largestBuffersText(const Plan& plan, std::span<const BufferId> buffers) {
    constexpr std::size_t mostNamed = 2;
    QStringList names;
    for (const BufferId buffer : buffers.first(std::min(buffers.size(), mostNamed))) {
        names << qText(bufferLabel(plan, buffer) + " " + bufferShape(plan, buffer)).trimmed();
    }
    return names.join(", ") +
           (buffers.size() > mostNamed ? QString(" and %1 more").arg(buffers.size() - mostNamed) : QString());
}

QString bufferSummary(const Plan& plan, BufferId buffer) {
    const Buffer& described = plan.schedule.buffers[buffer];
    QStringList parts{qText(nameOf(described.role))};
    if (described.storage == Storage::Dynamic) {
        return parts.front() + " · sized at run time";
    }
    if (const Tensor* tensor = plan.schedule.tensorOf(buffer)) {
        parts << qText(tensor->description());
    }
    parts << sizeText(described.size);
    return parts.join(" · ");
}

QString graphText(const Schedule& schedule, GraphIndex graph) {
    return schedule.model ? qText(graphLabel(*schedule.model, graph))
                          : QString("subgraph %1").arg(graph.value);
}

}  // namespace arenascope
