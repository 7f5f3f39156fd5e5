#pragma once

#include "core/formats/log_line.h"
#include "core/planning/runtimes/device_log.h"

namespace arenascope {

/// Takes what onert prints with ENABLE_LOG=1, and its errors, into a log.
class OnertLogReader {
public:
    explicit OnertLogReader(DeviceLog& log) : log_(log), planning_(log.planning) {}

    /// False for a line that may mean something to another reader.
    bool read(const LogLine& line);

private:
    /// What is only known while one compilation is being read.
    struct Progress {
        GraphIndex graph = mainGraph;
        bool isSorting = false;
        std::optional<std::size_t> claimingArena;  ///< In training; a place in `PlanningLog::arenas`.
        std::size_t capacities = 0;                ///< In training.
        std::map<std::string_view, std::size_t> namedArenas;
        Bytes kernelBlocks;
        std::vector<PlanningLog::Release> releases;
        /// The claims that await their offsets, by arena and operand.
        std::multimap<std::pair<std::size_t, PlanningLog::OperandNumber>, std::size_t> unplaced;
    };

    bool readError();
    bool readMessage(std::string_view tag, std::string_view message);
    bool readSetting(std::string_view message);
    bool readShape(std::string_view message);
    bool readSorted(std::string_view message);
    bool readSection(std::string_view message);
    bool readEvent(std::string_view tag, std::string_view message);
    bool readCapacity(std::string_view message);
    void addClaim(PlanningLog::OperandNumber operand, std::string_view figures);
    void addOffset(PlanningLog::OperandNumber operand, std::string_view figures);

    [[nodiscard]] std::optional<PlanningLog::Figure> figureOf(std::int64_t number) const;
    std::size_t arenaNamed(std::string_view name);
    std::size_t openArena();
    std::optional<std::size_t> arenaBeingAllocated();

    DeviceLog& log_;
    PlanningLog& planning_;
    LogLine line_;
    Progress progress_;
};

/// Takes the Chrome trace that onert writes with TRACING_MODE=1, if the text has one, up to its first fault.
void readOnertTrace(std::string_view text, DeviceLog& log);

/// "MAX_POOL_2D" for "MaxPool2D". Empty for a name that is not that of exactly one builtin operator.
std::string typeOfOnertName(std::string_view name);

/// onert adds operators of its own, which copy between backends or work out the loss.
bool isAddedByOnert(std::string_view name);

/// Notes the mode and the loss that an operator of this name shows.
void noteOnertLoss(std::string_view name, PlanningLog& planning);

}  // namespace arenascope
