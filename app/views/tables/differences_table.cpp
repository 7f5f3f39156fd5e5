#include "app/views/tables/differences_table.h"

#include "app/document/wording.h"
#include "core/planning/analysis/labels.h"
#include "core/reports/comparison_report.h"

namespace arenascope {

TableContent differencesTable(const std::shared_ptr<const Comparison>& comparison) {
    const auto words = [&](const char* title, int width, auto of) {
        return TableColumn{title, width,
                           [comparison, of](int item) { return qText(of(comparison->buffers[item])); }};
    };
    const auto bytes = [&](const char* title, auto of) {
        TableColumn column =
            words(title, 130, [of](const BufferChange& change) { return signedBytes(of(change)); });
        column.number = [comparison, of](int item) {
            return static_cast<double>(of(comparison->buffers[item]).value);
        };
        return column;
    };
    return {static_cast<int>(comparison->buffers.size()),
            {words("Buffer", 100, [](const BufferChange& change) { return change.size.name; }),
             words("Layer", 150,
                   [comparison](const BufferChange& change) {
                       return change.after.valid() ? bufferLabel(*comparison->after, change.after)
                                                   : bufferLabel(*comparison->before, change.before);
                   }),
             words("Change", 100, [](const BufferChange& change) { return nameOf(change.change); }),
             bytes("Size in bytes", [](const BufferChange& change) { return change.size.growth(); }),
             bytes("At the peak", [](const BufferChange& change) { return change.peakGrowth; }),
             words("In the open plan", 300, [](const BufferChange& change) { return change.detail; })}};
}

}  // namespace arenascope
