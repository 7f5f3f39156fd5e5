#pragma once

#include "app/document/selection.h"
#include "app/views/timeline/memory_ranges.h"
#include "app/widgets/canvas.h"

namespace arenascope {

/// The arenas' bytes after one step, wrapped into rows like a hex dump.
class MemoryMap : public Canvas {
public:
    explicit MemoryMap(Selection& selection);

    /// Shows the current step, or the peak if there is none. Only with an execution can it tell stale from
    /// free.
    void showMemory(ScenePtr scene, const Execution* execution);

    /// The byte that was under the pointer last.
    [[nodiscard]] std::optional<std::pair<ArenaIndex, Bytes>> pointedAddress() const {
        return addressAt(pointer_);
    }

protected:
    void paint(QPainter& painter, const Theme& theme) override;
    [[nodiscard]] QStringList tipAt(QPointF point) const override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    /// Where one arena is drawn.
    struct Sheet {
        ArenaIndex arena;
        QRectF firstRow;
        Bytes rowBytes;
        std::int64_t rows = 1;
    };

    [[nodiscard]] std::vector<Sheet> sheets() const;
    [[nodiscard]] std::optional<std::pair<ArenaIndex, Bytes>> addressAt(QPointF point) const;
    [[nodiscard]] const MemoryRange* rangeAt(QPointF point) const;
    void paintSheet(QPainter& painter, const Theme& theme, const Sheet& sheet) const;
    void paintRange(QPainter& painter, const Theme& theme, const Sheet& sheet,
                    const MemoryRange& range) const;

    Selection& selection_;
    ScenePtr scene_;
    StepIndex step_;
    IndexedVector<ArenaIndex, std::vector<MemoryRange>> ranges_;
    QPointF pointer_;
};

}  // namespace arenascope
