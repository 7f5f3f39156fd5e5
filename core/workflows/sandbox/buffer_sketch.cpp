#include "core/workflows/sandbox/buffer_sketch.h"

#include "core/base/error.h"
#include "core/formats/buffer_csv.h"
#include "core/tables/csv_table.h"

namespace arenascope {

SketchBuffer& BufferSketch::operator[](const std::string& name) {
    const auto found = std::ranges::find(buffers, name, &SketchBuffer::name);
    require(found != buffers.end(), "'{}' is no buffer of the list", name);
    return *found;
}

std::string BufferSketch::addAfter(const std::string& name) {
    constexpr int letters = 26;
    SketchBuffer added = (*this)[name];
    ++added.first;
    ++added.last;
    for (int number = 0; std::ranges::count(buffers, added.name, &SketchBuffer::name) > 0; ++number) {
        added.name = static_cast<char>('A' + number % letters) +
                     (number < letters ? "" : std::to_string(number / letters));
    }
    return buffers.emplace_back(added).name;
}

std::string BufferSketch::remove(const std::string& name) {
    require(buffers.size() > 1, "the last buffer cannot be removed");
    const auto next = buffers.erase(buffers.begin() + (&(*this)[name] - buffers.data()));
    return (next != buffers.end() ? *next : buffers.back()).name;
}

std::string BufferSketch::csv() const {
    std::string text = "id,lower,upper,size,alignment\n";
    for (const auto& [name, first, last, size, alignment] : buffers) {
        text += fmt::format("{},{},{},{},{}\n", csvFieldAsGiven(name), first, last + 1, size.value,
                            alignment.value);
    }
    return text;
}

Schedule BufferSketch::schedule(const std::string& fileName) const {
    require(!buffers.empty() && std::ssize(buffers) <= mostBuffers, "the sandbox takes from 1 to {} buffers",
            mostBuffers);
    for (const SketchBuffer& buffer : buffers) {
        require(buffer.first <= buffer.last, "{} cannot end before it begins", buffer.name);
        require(buffer.last.value < mostSteps, "the sandbox takes up to {} steps", mostSteps);
    }
    return BufferCsv(csv(), fileName)
        .schedule(std::ranges::max(buffers, {}, &SketchBuffer::last).last.value + 2);
}

BufferSketch smallBufferList() {
    return {{{"A", StepIndex(0), StepIndex(1), 4096_B},
             {"B", StepIndex(1), StepIndex(2), 2048_B},
             {"C", StepIndex(2), StepIndex(4), 6144_B},
             {"D", StepIndex(4), StepIndex(5), 3072_B}}};
}

BufferSketch bufferSketchOf(const Plan& plan) {
    BufferSketch list;
    for (const Buffer& buffer : plan.schedule.buffers) {
        if (buffer.arena.valid() && buffer.last.valid()) {
            list.buffers.push_back({buffer.key, std::max(buffer.first, StepIndex(0)), buffer.last,
                                    buffer.size, buffer.alignment});
        }
    }
    return list;
}

}  // namespace arenascope
