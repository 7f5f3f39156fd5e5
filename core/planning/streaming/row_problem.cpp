#include "core/planning/streaming/row_problem.h"

#include <algorithm>
#include <map>

#include "core/planning/streaming/portable_costs.h"

namespace arenascope {
namespace {

/// More would slow the search, and fill the flash with calls, for little gain.
constexpr std::int32_t mostUnits = 256;
constexpr Bytes beyondEveryValue{std::int64_t{1} << 40};

/// For each value that the layer reads, the bytes that each unit reads of it.
std::map<ValueIndex, std::vector<ByteRange>> bytesOfUnits(const RowProblem& problem, LayerIndex index) {
    const RowTask& task = problem.tasks[index];
    std::map<ValueIndex, std::vector<ByteRange>> reads;
    for (const RowPart& part : problem.program.layers[index].parts) {
        for (const RowSource& source : part.sources) {
            if (!source.value.valid() || problem.program.values[source.value].isVariable()) {
                continue;
            }
            auto& ranges =
                reads.try_emplace(source.value, task.units, ByteRange{beyondEveryValue, 0_B}).first->second;
            for (std::int32_t unit = part.rows.begin / task.rowsInUnit;
                 unit * task.rowsInUnit < part.rows.end; ++unit) {
                if (const ByteRange read =
                        source.bytesRead(part.shareOf(problem.rowsOf(index, {unit, unit + 1})));
                    !read.empty()) {
                    ranges[unit] = {std::min(ranges[unit].begin, read.begin),
                                    std::max(ranges[unit].end, read.end)};
                }
            }
        }
    }
    return reads;
}

/// Gives the bytes that a unit in the middle leaves in the windows for the next.
Bytes addReads(RowProblem& problem, LayerIndex index) {
    RowTask& task = problem.tasks[index];
    Bytes kept;
    for (const auto& [value, ranges] : bytesOfUnits(problem, index)) {
        RowTask::Read read{value,
                           problem.program.values[value].producer,
                           std::vector(task.units + 1, beyondEveryValue),
                           {0}};
        for (std::int32_t unit = task.units; unit-- > 0;) {
            read.from[unit] = std::min(read.from[unit + 1], ranges[unit].begin);
        }
        for (std::int32_t unit = 0; unit < task.units && read.producer.valid(); ++unit) {
            const std::vector<Bytes>& made = problem.tasks[read.producer].made;
            const auto enough =
                static_cast<std::int32_t>(std::ranges::lower_bound(made, ranges[unit].end) - made.begin());
            read.needs.push_back(std::max(read.needs.back(), enough));
        }
        kept += std::max(ranges[task.units / 2].end - read.from[task.units / 2 + 1], 0_B);
        task.reads.push_back(std::move(read));
    }
    for (const LayerIndex earlier : problem.program.layers[index].waitsFor) {
        task.reads.push_back({{}, earlier, {}, std::vector(task.units + 1, problem.tasks[earlier].units)});
    }
    return kept;
}

}  // namespace

RowProblem::RowProblem(const RowProgram& program, const Device& device)
    : program(program), tasks(program.layers.size()), uses(program.values.size()) {
    for (const LayerIndex index : tasks.indexes()) {
        const RowLayer& layer = program.layers[index];
        RowTask& task = tasks[index];
        task.rowsInUnit = (layer.rows + mostUnits - 1) / mostUnits;
        task.units = (layer.rows + task.rowsInUnit - 1) / task.rowsInUnit;
        task.output = program.values[layer.output].isVariable() ? ValueIndex() : layer.output;
        task.sums = layer.sums;
        task.scratch = scratchNeedOf(layer, device);
        // The rows that a call leaves are usually moved before the next.
        const std::int64_t moving = movingInstructions(addReads(*this, index));
        for (std::int32_t units = 0; units <= task.units; ++units) {
            task.made.push_back(layer.madeBy(rowsOf(index, {0, units}).end));
            const std::int32_t first = (task.units - units) / 2;
            const Range rows = rowsOf(index, {first, first + units});
            task.slow.push_back(moving + chooseKernels(layer, rows, task.scratch.least, device).instructions);
            task.fast.push_back(moving +
                                chooseKernels(layer, rows, task.scratch.wanted, device).instructions);
        }
        for (const RowTask::Read& read : task.reads) {
            if (read.value.valid()) {
                uses[read.value].emplace_back(index, &read);
            }
            if (read.producer.valid()) {
                tasks[read.producer].readers.push_back(index);
            }
        }
    }
    for (const ValueIndex input : program.inputs) {
        inputs += program.values[input].producer.valid()
                      ? 0_B
                      : alignUp(program.values[input].size, windowAlignment);
    }
}

Range RowProblem::rowsOf(LayerIndex layer, Range units) const {
    const std::int32_t size = tasks[layer].rowsInUnit;
    return Range{units.begin * size, units.end * size}.shared({0, program.layers[layer].rows});
}

RowState::RowState(const RowProblem& problem, Bytes grain)
    : problem_(problem), grain_(grain), done_(problem.tasks.size()), held_(problem.uses.size()) {
    for (const ValueIndex input : problem.program.inputs) {
        measure(input);
    }
}

ByteRange RowState::windowOf(ValueIndex index) const {
    const RowValue& value = problem_.program.values[index];
    const Bytes made =
        value.producer.valid() ? problem_.tasks[value.producer].made[done_[value.producer]] : value.size;
    Bytes from = value.isOutput ? 0_B : made;
    for (const auto& [reader, read] : problem_.uses[index]) {
        from = std::min(from, read->from[done_[reader]]);
    }
    return {from, made};
}

bool RowState::allows(RowCall call) const {
    return call.units <= left(call.layer) &&
           std::ranges::all_of(problem_.tasks[call.layer].reads, [&](const RowTask::Read& read) {
               return !read.producer.valid() ||
                      done_[read.producer] >= read.needs[done_[call.layer] + call.units];
           });
}

Bytes RowState::during(RowCall call) const {
    const RowTask& task = problem_.tasks[call.layer];
    const std::int32_t done = done_[call.layer];
    const Bytes newSums = done == 0 && call.units < task.units ? task.sums : 0_B;
    if (!task.output.valid()) {
        return live_;
    }
    const Bytes held = held_[task.output];
    return live_ + newSums + rounded(held + task.made[done + call.units] - task.made[done]) - rounded(held);
}

void RowState::undo(std::span<const RowCall> calls) {
    for (const RowCall& call : calls) {
        undo(call);
    }
}

Bytes RowState::sumsOf(LayerIndex layer) const {
    return done_[layer] > 0 && left(layer) > 0 ? problem_.tasks[layer].sums : 0_B;
}

void RowState::advance(LayerIndex layer, std::int32_t units) {
    const RowTask& task = problem_.tasks[layer];
    live_ -= sumsOf(layer);
    done_[layer] += units;
    live_ += sumsOf(layer);
    measure(task.output);
    for (const RowTask::Read& read : task.reads) {
        measure(read.value);
    }
}

void RowState::measure(ValueIndex value) {
    if (value.valid()) {
        const Bytes size = windowOf(value).size();
        live_ += rounded(size) - rounded(std::exchange(held_[value], size));
    }
}

Bytes peakOf(const RowProblem& problem, const RowOrder& order, Bytes grain) {
    RowState state(problem, grain);
    Bytes peak = problem.inputs;
    for (const RowCall& call : order) {
        peak = std::max(peak, state.needOf(call));
        state.run(call);
    }
    return peak;
}

}  // namespace arenascope
