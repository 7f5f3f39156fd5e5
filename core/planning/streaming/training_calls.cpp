#include "core/planning/streaming/training_calls.h"

#include "core/ir/ruled_out.h"
#include "core/kernels/activation.h"
#include "core/kernels/rows/gradient_parts.h"
#include "core/kernels/rows/lowering.h"

namespace arenascope {
namespace {

class StepCalls {
public:
    StepCalls(const Schedule& schedule, const Step& step) : schedule_(schedule), step_(step) {}

    std::vector<KernelCall> list() && {
        require(step_.part == TrainedPart::All || step_.part == TrainedPart::Bias,
                "it trains half of its weights");
        if (step_.phase == Phase::Loss) {
            const Tensor& prediction = tensorAt(Port::Input, 0);
            add(lossPart(prediction, *schedule_.training), at(Port::Input, 0, prediction),
                at(Port::Input, 1, prediction), at(Port::InputGradient, 0, prediction));
        } else if (step_.phase == Phase::Update) {
            addUpdates();
        } else {
            require(step_.op.valid() && step_.phase != Phase::Accumulate, "it has no kernel");
            const Operands operands =
                operandsOf(schedule_.model->graphs[step_.graph], *schedule_.operatorOf(step_));
            step_.phase == Phase::Backward ? addBackward(operands) : addForward(operands);
        }
        return std::move(calls_);
    }

private:
    [[nodiscard]] CallOperand at(Port port, std::int32_t slot, Bytes size) const {
        return operandIn(schedule_, step_.bufferAt(port, slot), {0_B, size});
    }
    [[nodiscard]] CallOperand at(Port port, std::int32_t slot, const Tensor& tensor) const {
        return at(port, slot, tensor.size());
    }

    /// Nothing for a constant that is not trained.
    [[nodiscard]] CallOperand inputOf(const Operands& operands, std::int32_t slot) const {
        const bool isFrozen = !operands.hasInput(slot) || (operands.input(slot).isConstant() &&
                                                           !step_.bufferAt(Port::Input, slot).valid());
        return isFrozen ? CallOperand() : at(Port::Input, slot, operands.input(slot));
    }

    [[nodiscard]] const Tensor& tensorAt(Port port, std::int32_t slot) const {
        const BufferId buffer = step_.bufferAt(port, slot);
        const Tensor* tensor = buffer.valid() ? schedule_.tensorOf(buffer) : nullptr;
        require(tensor != nullptr && tensor->type == ElementType::Float32 && tensor->elements() > 0,
                "it needs float32 values");
        return *tensor;
    }

    [[nodiscard]] bool isSameBytes(const CallOperand& one, const CallOperand& other) const {
        return one.buffer.valid() && other.buffer.valid() &&
               schedule_.rootOf(one.buffer) == schedule_.rootOf(other.buffer);
    }

    KernelCall& add(RowPart part, CallOperand input, CallOperand other, CallOperand output) {
        const Range rows = part.shareOf(part.rows);
        return calls_.emplace_back(KernelCall{std::move(part), rows, {input, other}, output});
    }

    void addLayer(const Operands& operands, const RowLayer& layer, std::int32_t slot) {
        for (RowPart part : layer.parts) {
            std::array<CallOperand, 2> sources;
            for (std::size_t position = 0; position < part.sources.size(); ++position) {
                const RowSource& source = part.sources[position];
                requireCompilable(operands.input(source.slot));
                if (const BufferId buffer = inputOf(operands, source.slot).buffer; buffer.valid()) {
                    sources.at(position) =
                        operandIn(schedule_, buffer, source.bytesRead(part.shareOf(part.rows)));
                } else {
                    part.readConstant(position, operands.input(source.slot));
                }
            }
            const ByteRange made{layer.madeBy(part.rows.begin), layer.madeBy(part.rows.end)};
            KernelCall& call = add(std::move(part), sources[0], sources[1],
                                   operandIn(schedule_, step_.bufferAt(Port::Output, slot), made));
            if (const std::optional<WeightRoles>& roles = ruleFor(operands.op->code)->weights) {
                call.weights = inputOf(operands, 1);
                call.bias = inputOf(operands, static_cast<std::int32_t>(roles->bias));
            }
        }
    }

    void addForward(const Operands& operands) {
        const std::optional<LoweringRule> rule = loweringRuleOf(operands.op->code);
        const bool isView = rule && ruleFor(operands.op->code)->sharing == Sharing::View;
        require(rule && (rule->lower != nullptr || isView), "it has no kernel");
        const Tensor& output = operands.output();
        if (isView && !isSameBytes(inputOf(operands, 0), at(Port::Output, 0, output))) {
            addLayer(operands, copyingLayer(output, 0), 0);
        }
        Lowering lowering{.operands = operands, .inputRowSize = operands.input().size(), .keepsLayout = true};
        for (; !isView && lowering.outputSlot < operands.outputs.size(); ++lowering.outputSlot) {
            addLayer(operands, rule->checkedLayer(lowering), static_cast<std::int32_t>(lowering.outputSlot));
        }
        if (step_.bufferAt(Port::Argmax).valid()) {
            add(positionsPart(operands), inputOf(operands, 0), {}, positionsOf(output));
        }
        if (step_.bufferAt(Port::Mask).valid()) {
            add(maskingPart(PortableKernel::PackMask, operands), at(Port::Output, 0, output), {},
                maskOf(output));
        }
    }

    [[nodiscard]] CallOperand maskOf(const Tensor& output) const {
        return at(Port::Mask, 0, Bytes((output.elements() + 7) / 8));
    }
    [[nodiscard]] CallOperand positionsOf(const Tensor& output) const {
        return at(Port::Argmax, 0, Bytes(output.elements()));
    }

    [[nodiscard]] CallOperand otherOf(const Operands& operands, GradientPart::Other other) const {
        switch (other) {
            case GradientPart::Other::Input0: return inputOf(operands, 0);
            case GradientPart::Other::Input1: return inputOf(operands, 1);
            case GradientPart::Other::Output: return at(Port::Output, 0, operands.output());
            case GradientPart::Other::Positions: return positionsOf(operands.output());
            default: return {};
        }
    }

    void addBackward(const Operands& operands) {
        const Tensor& output = operands.output();
        const CallOperand given = at(Port::OutputGradient, 0, output);
        // No other step reads the output's gradient, so the ReLU can clip it where it lies.
        if (step_.bufferAt(Port::Mask).valid()) {
            add(maskingPart(PortableKernel::ClipByMask, operands), {}, maskOf(output), given);
        } else if (clippingOf(*operands.op)) {
            add(maskingPart(PortableKernel::ClipByOutput, operands), {}, at(Port::Output, 0, output), given);
        } else {
            require(operands.options().activation == Activation::None,
                    "its fused activation has no backward kernel");
        }
        // Slots rise, so the input's gradient is made before the weights change. One that lies on `given`
        // comes last.
        std::vector<Operand> gradients = step_.operands;
        std::erase_if(gradients, [](const Operand& operand) { return operand.port != Port::InputGradient; });
        std::ranges::stable_partition(
            gradients, [&](const Operand& operand) { return !isSameBytes({operand.buffer}, given); });
        for (const Operand& operand : gradients) {
            const Tensor& input = operands.input(operand.slot);
            const CallOperand made = at(Port::InputGradient, operand.slot, input);
            const as_storing store = schedule_.isTrainedBy(step_, operand) ? AS_DESCEND
                                     : operand.reads()                     ? AS_ADD
                                                                           : AS_SET;
            GradientPart gradient =
                gradientPartOf(operands, operand.slot, store, step_.bufferAt(Port::Argmax).valid());
            const as_layer& fields = gradient.part.settings->fields;
            if (isSameBytes(made, given) && gradient.part.kernel == PortableKernel::ScaledGradient &&
                fields.factor == 1) {
                continue;
            }
            if (gradient.needsZeros && store == AS_SET) {
                add(clearingPart(input.size()), {}, {}, made);
            }
            const bool readsWeights = gradient.part.settings->weights.size > 0_B;
            const CallOperand other = otherOf(operands, gradient.other);
            require(other.buffer.valid() ? gradient.part.settings->constants[1].size == 0_B
                                         : gradient.other == GradientPart::Other::Nothing ||
                                               gradient.part.settings->constants[1].size > 0_B,
                    "it mixes constants and trained values");
            add(std::move(gradient.part), given, other, made).weights =
                readsWeights ? inputOf(operands, 1) : CallOperand();
        }
    }

    void addUpdates() {
        const Optimizer optimizer = schedule_.training->optimizer;
        for (const Operand& operand : step_.operands) {
            if (operand.port != Port::Output) {
                continue;
            }
            const Tensor& weight = tensorAt(Port::Output, operand.slot);
            KernelCall& call = add(updatePart(weight, optimizer), at(Port::Input, operand.slot, weight), {},
                                   at(Port::Output, operand.slot, weight));
            if (optimizer == Optimizer::Adam) {
                call.weights = at(Port::FirstMoment, operand.slot, weight);
                call.bias = at(Port::SecondMoment, operand.slot, weight);
            }
        }
    }

    const Schedule& schedule_;
    const Step& step_;
    std::vector<KernelCall> calls_;
};

}  // namespace

std::vector<KernelCall> trainingCallsOf(const Schedule& schedule, const Step& step) {
    try {
        return StepCalls(schedule, step).list();
    } catch (const InputError& error) {
        const Model& model = *schedule.model;
        throw RuledOut(sentence("{}: a compiled program cannot train with {}: {}", model.name,
                                step.op.valid() ? operatorLabel(model, step.graph, step.op) : "this loss",
                                sentenceOf(error)));
    }
}

}  // namespace arenascope
