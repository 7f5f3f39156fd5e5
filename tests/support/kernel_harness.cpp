#include "tests/support/kernel_harness.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/error.h"
#include "core/ir/array.h"
#include "core/ir/operator_rules.h"

namespace arenascope::testing {
namespace {

constexpr double infinitelyFar = std::numeric_limits<double>::infinity();

template <typename Call>
void runWithWorkspace(const Kernel<Call>& kernel, Call call) {
    struct alignas(64) Line {
        std::array<std::byte, 64> bytes;
    };
    std::vector<Line> lines(kernel.workspace.count() / sizeof(Line) + 1);
    call.workspace = std::as_writable_bytes(std::span(lines)).first(kernel.workspace.count());
    std::ranges::fill(call.workspace, std::byte{0x7F});
    kernel.run(call);
}

std::int64_t gradientLength(const Tensor& tensor, std::size_t slot, TrainedPart part) {
    const bool half = slot == 1 && (part == TrainedPart::Upper || part == TrainedPart::Lower);
    return half ? tensor.elements() / tensor.shape[0] * (tensor.shape[0] / 2) : tensor.elements();
}

}  // namespace

double largestDifference(const Values& left, const Values& right) {
    if (left.size() != right.size()) {
        return infinitelyFar;
    }
    double largest = 0;
    for (std::size_t index = 0; index < left.size(); ++index) {
        if (std::isnan(left[index]) != std::isnan(right[index])) {
            return infinitelyFar;
        }
        largest = std::max(largest, std::abs(left[index] - right[index]));
    }
    return largest;
}

KernelHarness::OddBytes::OddBytes(ElementType type, const Values& values)
    : storage_(arrayOf(type, {static_cast<std::int32_t>(values.size())}, values).data) {
    storage_.insert(storage_.begin(), std::byte{});
    storage_.shrink_to_fit();
}

KernelHarness::KernelHarness(ModelBuilder builder, unsigned seed)
    : builder_(std::move(builder)),
      operands_(operandsOf(builder_.graph(), builder_.graph().operators.back())),
      random_(seed) {
    const OpCode code = operands_.op->code;
    require(ruleFor(code) != nullptr && kernelFor(code) != nullptr, "{} has no kernel", opName(code));
    ruleFor(code)->checkTypes(operands_);
    const std::vector<Shape> shapes = ruleFor(code)->outputShapes(operands_);
    for (std::size_t slot = 0; slot < shapes.size(); ++slot) {
        require(shapes[slot] == operands_.output(slot).shape, "output {} should be {}", slot,
                shapeText(shapes[slot]));
    }
    kernel_ = kernelFor(code)->prepareForward(operands_);
    for (const Tensor* tensor : operands_.inputs) {
        if (tensor == nullptr) {
            continue;
        }
        OddBytes& bytes = bytes_[tensor] = OddBytes(tensor->size());
        if (tensor->isConstant()) {
            std::ranges::copy(tensor->data.first(tensor->size().count()), bytes.data().begin());
        } else if (tensor->variable) {
            std::ranges::fill(bytes.data(), std::byte{});
        } else {
            bytes = OddBytes(tensor->type, randomValues(tensor->type, tensor->elements()));
        }
    }
}

Values KernelHarness::randomValues(ElementType type, std::int64_t count) {
    std::pair<double, double> range{-100, 100};
    switch (type) {
        case ElementType::Float32: range = {-1, 1}; break;
        case ElementType::Bool: range = {0, 1}; break;
        case ElementType::Int8: range = {-128, 127}; break;
        case ElementType::UInt8: range = {0, 255}; break;
        case ElementType::Int16: range = {-32768, 32767}; break;
        default: break;
    }
    std::uniform_real_distribution<float> uniform(range.first, range.second);
    Values values(count);
    std::ranges::generate(values, [&] {
        return type == ElementType::Float32 ? uniform(random_) : std::round(uniform(random_));
    });
    return values;
}

Values KernelHarness::input(std::size_t slot) const {
    return storedValues(operands_.input(slot).type, bytes_.at(&operands_.input(slot)).data());
}

void KernelHarness::setInput(std::size_t slot, const Values& values) {
    const Tensor& tensor = operands_.input(slot);
    require(!tensor.isConstant() && std::ssize(values) == tensor.elements(),
            "input {} cannot take these values", slot);
    bytes_[&tensor] = OddBytes(tensor.type, values);
}

std::vector<ConstData> KernelHarness::inputBytes() {
    std::vector<ConstData> inputs(operands_.inputs.size());
    for (std::size_t slot = 0; slot < inputs.size(); ++slot) {
        inputs[slot] = bytes_[operands_.inputs[slot]].data();
    }
    return inputs;
}

void KernelHarness::runForward(const std::vector<ConstData>& inputs,
                               const std::vector<MutableData>& outputs) {
    std::vector<MutableData> state(inputs.size());
    for (std::size_t slot = 0; slot < state.size(); ++slot) {
        if (operands_.hasInput(slot) && operands_.input(slot).variable) {
            state[slot] = bytes_[operands_.inputs[slot]].data();
        }
    }
    runWithWorkspace(kernel_, {.inputs = inputs, .outputs = outputs, .state = state});
}

Values KernelHarness::forward(std::size_t output) {
    std::vector<MutableData> outputs;
    outputs.reserve(operands_.outputs.size());
    for (const Tensor* tensor : operands_.outputs) {
        outputs.push_back((bytes_[tensor] = OddBytes(tensor->size())).data());
    }
    runForward(inputBytes(), outputs);
    return storedValues(operands_.output(output).type, outputs[output]);
}

Values KernelHarness::forwardOver(std::size_t slot, Bytes distance) {
    std::vector<ConstData> inputs = inputBytes();
    OddBytes shared(std::max(operands_.output().size(), distance + operands_.input(slot).size()));
    const MutableData moved = shared.data().subspan(distance.count(), inputs[slot].size());
    std::ranges::copy(inputs[slot], moved.begin());
    inputs[slot] = moved;
    const MutableData output = shared.data().first(operands_.output().size().count());
    runForward(inputs, {output});
    return storedValues(operands_.output().type, output);
}

std::vector<Values> KernelHarness::backward(const Values& outputGradient, const BackwardSetup& setup) {
    constexpr ElementType real = ElementType::Float32;
    const double earlier = setup.add ? 0.5 : 1000;
    forward();
    OddBytes incoming(real, outputGradient);
    std::map<const Tensor*, OddBytes> gradients;
    std::vector<GradientTarget> targets(operands_.inputs.size());
    std::vector<bool> wanted(targets.size());
    for (const std::size_t slot : setup.wanted) {
        const Tensor& tensor = operands_.input(slot);
        const bool repeated =
            !gradients.try_emplace(&tensor, real, Values(gradientLength(tensor, slot, setup.part), earlier))
                 .second;
        OddBytes& bytes =
            setup.inPlace && operands_.inputs[*setup.inPlace] == &tensor ? incoming : gradients[&tensor];
        targets[slot] = {viewAs<float>(bytes.data()), repeated || (setup.add && &bytes != &incoming)};
        wanted[slot] = true;
    }
    const BackwardNeeds needs = ruleFor(operands_.op->code)->backwardNeeds(operands_, wanted);
    std::vector<ConstData> inputs = inputBytes();
    for (std::size_t slot = 0; slot < inputs.size(); ++slot) {
        if (operands_.hasInput(slot) && !operands_.input(slot).isConstant() &&
            std::ranges::count(needs.inputs, slot) == 0) {
            inputs[slot] = {};
        }
    }
    runWithWorkspace(kernelFor(operands_.op->code)->prepareBackward(operands_),
                     {.inputs = inputs,
                      .output = needs.output ? ConstData(bytes_[&operands_.output()].data()) : ConstData(),
                      .outputGradient = viewAs<float>(incoming.data()),
                      .inputGradients = targets,
                      .part = setup.part});
    std::vector<Values> results(targets.size());
    for (const std::size_t slot : setup.wanted) {
        const bool added = setup.add && targets[slot].values.data() != viewAs<float>(incoming.data()).data();
        for (const float value : targets[slot].values) {
            results[slot].push_back(value - (added ? earlier : 0));
        }
    }
    return results;
}

double KernelHarness::gradientError(const BackwardSetup& setup) {
    constexpr double step = 1.0 / 512;
    constexpr double sharpestBend = 0.004;
    const Values weights = randomValues(ElementType::Float32, operands_.output().elements());
    const std::vector<Values> gradients = backward(weights, setup);
    std::optional<double> worst;
    for (const std::size_t slot : setup.wanted) {
        const Values original = input(slot);
        const std::size_t skipped =
            setup.part == TrainedPart::Lower ? original.size() - gradients[slot].size() : 0;
        const auto lossWith = [&](std::size_t index, double change) {
            Values moved = original;
            moved[skipped + index] += change;
            setInput(slot, moved);
            const Values output = forward();
            return std::inner_product(output.begin(), output.end(), weights.begin(), 0.0);
        };
        for (std::size_t index = 0; index < gradients[slot].size(); ++index) {
            const double above = lossWith(index, step);
            const double below = lossWith(index, -step);
            const double slope = (above - below) / (2 * step);
            const double bend = (above + below - 2 * lossWith(index, 0)) / step;
            const double unit = std::max(1.0, std::abs(slope));
            if (std::abs(bend) <= sharpestBend * unit) {
                worst =
                    std::max(worst.value_or(0), largestDifference({slope}, {gradients[slot][index]}) / unit);
            }
        }
    }
    return worst.value_or(infinitelyFar);
}

}  // namespace arenascope::testing
