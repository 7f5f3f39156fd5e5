#include "core/execution/batch_feed.h"

#include <algorithm>
#include <random>

#include "core/base/error.h"

namespace arenascope {

Array seededValues(const Tensor& tensor, std::uint32_t seed) {
    require(tensor.size() <= limits::runMemory, "{} is past the limit for a run", tensor.description());
    std::mt19937 random(seed);
    Array array{tensor.type, tensor.shape, std::vector<std::byte>(tensor.size().count())};
    const bool anyBitsWillDo =
        bitsOf(tensor.type) <= 16 && tensor.type != ElementType::Bool && !isFloating(tensor.type);
    if (anyBitsWillDo) {
        std::ranges::generate(array.data, [&] { return static_cast<std::byte>(random() >> 24); });
        return array;
    }
    constexpr std::int32_t valuesAtOnce = 4096;
    const std::size_t width = bitsOf(tensor.type) / 8;
    std::vector<double> block;
    for (std::int64_t first = 0, count = tensor.elements(); first < count; first += valuesAtOnce) {
        block.resize(std::min<std::int64_t>(valuesAtOnce, count - first));
        std::ranges::generate(block, [&] {
            const double unit = static_cast<double>(random() >> 8) * 0x1p-24;
            return isFloating(tensor.type) ? 2 * unit - 1 : std::round(unit);
        });
        std::ranges::copy(arrayOf(tensor.type, {static_cast<std::int32_t>(block.size())}, block).data,
                          &array.data[first * width]);
    }
    return array;
}

BatchFeed::BatchFeed(RunState& state)
    : state_(state),
      entry_(state.schedule.model->graphs[state.schedule.entry]),
      given_(entry_.inputs.size() + 1) {
    std::int64_t shares = 0;
    for (const RoutineIndex pass : state.schedule.passes) {
        const Routine& routine = state.schedule.routines[pass];
        shares += routine.inputs.empty() ? 0 : routine.repeats;
    }
    require(shares <= std::numeric_limits<std::int32_t>::max(), "the batch is too large");
    shares_ = static_cast<std::int32_t>(shares);
}

const Tensor& BatchFeed::tensorOfOnePass(std::size_t position) const {
    require(position < targetPosition() || !entry_.outputs.empty(), "the model has no output to train for");
    return entry_.tensors[position < targetPosition() ? entry_.inputs[position] : entry_.outputs[0]];
}

Tensor BatchFeed::describe(std::size_t position) const {
    Tensor tensor = tensorOfOnePass(position);
    if (shares_ > 1) {
        if (tensor.rank() < 2) {
            tensor.shape.insert(tensor.shape.begin(), 1);
        }
        require(!__builtin_mul_overflow(tensor.shape[0], shares_, tensor.shape.data()),
                "the batch is too large");
    }
    return tensor;
}

void BatchFeed::set(std::size_t position, ConstData data) {
    if (const Bytes needed = describe(position).size(); data.size() != needed.count()) {
        fail("{} is {} and needs {} bytes, but got {}",
             position < targetPosition() ? fmt::format("input {}", position) : "the target",
             describe(position).description(), needed, data.size());
    }
    if (!given_[position]) {
        given_[position].emplace();
    }
    given_[position]->assign(data.begin(), data.end());
}

ConstData BatchFeed::valuesOf(std::size_t position) {
    if (!given_[position]) {
        given_[position] = seededValues(describe(position), position + 1).data;
        if (position == targetPosition() && tensorOfOnePass(position).type == ElementType::Float32) {
            for (float& value : viewAs<float>(MutableData(*given_[position]))) {
                value = std::abs(value);  // Cross-entropy has no meaning for a negative target.
            }
        }
    }
    return *given_[position];
}

void BatchFeed::fill(std::size_t position, BufferId buffer, std::int32_t share, StepIndex step) {
    if (!buffer.valid()) {
        return;
    }
    const MutableData bytes = state_.memory.writable(buffer, tensorOfOnePass(position).size());
    require(share < std::max(shares_, 1), "a pass takes a target but no samples");
    std::copy_n(valuesOf(position).data() + share * bytes.size(), bytes.size(), bytes.data());
    if (state_.tracker) {
        state_.tracker->write(buffer, step);
    }
}

}  // namespace arenascope
