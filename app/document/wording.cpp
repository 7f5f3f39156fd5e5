#include "app/document/wording.h"

#include <QStringList>

namespace arenascope {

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

}  // namespace arenascope
