#include "core/execution/data_set.h"

#include <cmath>

#include "core/base/error.h"
#include "core/ir/operators/shape_math.h"

namespace arenascope {
namespace {

Shape sampleShapeOf(const Tensor& tensor, std::int64_t batch) {
    if (tensor.rank() > 0 && tensor.shape[0] == batch) {
        return {tensor.shape.begin() + 1, tensor.shape.end()};
    }
    const std::int64_t elements = tensor.elements() / batch;
    require(elements * batch == tensor.elements() && std::in_range<std::int32_t>(elements),
            "the model's {} cannot be split into a batch of {}", tensor.description(), batch);
    return {static_cast<std::int32_t>(elements)};
}

Shape sampleShapeOf(const Array& array) {
    return {array.shape.begin() + 1, array.shape.end()};
}

/// A flat row stands for any shape. Other shapes of the same size do not: their channels may come first.
bool samplesSuit(const Array& array, const Shape& wanted) {
    const Shape given = withoutOnes(sampleShapeOf(array));
    return given == withoutOnes(wanted) || (given.size() == 1 && given[0] == elementCount(wanted));
}

std::vector<double> valuesOfSample(const Array& array, std::int64_t sample) {
    const std::size_t length = array.data.size() / array.shape[0];
    std::vector<double> values =
        storedValues(array.type, ConstData(array.data).subspan(sample * length, length));
    require(values.empty() == (length == 0), "it holds {}, and not numbers", typeName(array.type));
    return values;
}

std::vector<std::byte> convertedSamples(const Array& array, ElementType type) {
    const Shape shape = sampleShapeOf(array);
    std::vector<std::byte> bytes;
    bytes.reserve(sizeOf(type, array.shape).count());
    for (std::int64_t sample = 0; sample < array.shape[0]; ++sample) {
        const std::vector<double> given = valuesOfSample(array, sample);
        const Array converted = arrayOf(type, shape, given);
        const std::vector<double> kept = storedValues(type, converted.data);
        for (std::size_t index = 0; index < given.size(); ++index) {
            if (!std::isfinite(kept[index]) || (!isFloating(type) && kept[index] != given[index])) {
                fail("sample {} holds {}, which is no finite {}", sample + 1, given[index], typeName(type));
            }
        }
        bytes.insert(bytes.end(), converted.data.begin(), converted.data.end());
    }
    return bytes;
}

std::vector<std::byte> oneHotSamples(const Array& array, std::int32_t classes) {
    const Bytes size = sizeOf(ElementType::Float32, joinShapes({array.shape, {classes}}));
    require(size <= limits::runMemory,
            "one-hot targets for {} classes take {}, which is past the limit of {}", classes,
            roundedSize(size), roundedSize(limits::runMemory));
    std::vector<std::byte> bytes(size.count());
    std::span<float> row = viewAs<float>(MutableData(bytes));
    for (std::int64_t sample = 0; sample < array.shape[0]; ++sample) {
        for (const double number : valuesOfSample(array, sample)) {
            if (number < 0 || number >= classes || number != std::floor(number)) {
                fail("sample {} has the class number {}, but the model has the classes 0 to {}", sample + 1,
                     number, classes - 1);
            }
            row[static_cast<std::size_t>(number)] = 1;
            row = row.subspan(classes);
        }
    }
    return bytes;
}

std::vector<std::byte> targetSamples(const Array& array, const Shape& wanted, Loss loss) {
    if (samplesSuit(array, wanted)) {
        return convertedSamples(array, ElementType::Float32);
    }
    const bool classNumbers = !wanted.empty() && samplesSuit(array, {wanted.begin(), wanted.end() - 1});
    require(classNumbers && loss == Loss::CrossEntropy,
            "its shape is {}, so a target is {}, but the model's output is {} for each sample{}",
            shapeText(array.shape), shapeText(sampleShapeOf(array)), shapeText(wanted),
            classNumbers ? sentence("; for class numbers use {}", mention("loss", "cross-entropy")) : "");
    return oneHotSamples(array, wanted.back());
}

std::int64_t sampleCountOf(const Samples& samples) {
    require(!samples.array.shape.empty(), "{}: it holds one number, and no list of samples", samples.name);
    return samples.array.shape[0];
}

}  // namespace

DataSet::DataSet(const Execution& execution, const std::vector<Samples>& inputs, const Samples& targets)
    : samples_(sampleCountOf(targets)) {
    const Schedule& schedule = execution.plan().schedule;
    require(schedule.training.has_value(), "training needs a training plan, and this one is for inference");
    const std::size_t inputCount = schedule.model->graphs[schedule.entry].inputs.size();
    require(inputs.size() == inputCount, "{} has {}, but data was given for {}", schedule.model->name,
            counted(static_cast<std::int64_t>(inputCount), "input"), inputs.size());
    require(execution.targetTensor().elements() > 0,
            "{}: its output is empty, so there is nothing to train for", schedule.model->name);
    batch_ = std::max(schedule.options.shapes.batch.value_or(1), 1);
    inputs_.reserve(inputCount);
    for (std::size_t index = 0; index < inputCount; ++index) {
        const Array& array = inputs[index].array;
        const std::int64_t count = sampleCountOf(inputs[index]);
        within(inputs[index].name, [&] {
            const Tensor tensor = execution.inputTensor(index);
            const Shape wanted = sampleShapeOf(tensor, batch_);
            require(samplesSuit(array, wanted), "its shape is {}, so a sample is {}, but input {} takes {}",
                    shapeText(array.shape), shapeText(sampleShapeOf(array)), index, shapeText(wanted));
            require(count == samples_, "it holds {}, but {} holds {}", counted(count, "sample"), targets.name,
                    samples_);
            inputs_.push_back(convertedSamples(array, tensor.type));
        });
    }
    require(samples_ >= batch_, "{}: it holds {}, fewer than one batch of {}", targets.name,
            counted(samples_, "sample"), batch_);
    targets_ = within(targets.name, [&] {
        return targetSamples(targets.array, sampleShapeOf(execution.targetTensor(), batch_),
                             schedule.training->loss);
    });
}

std::span<const float> DataSet::targetOf(std::int64_t sample) const {
    const std::size_t length = targets_.size() / samples_;
    return viewAs<float>(ConstData(targets_).subspan(sample * length, length));
}

void DataSet::feed(Execution& execution, std::span<const std::int64_t> chosen) const {
    std::vector<std::byte> batch;
    const auto batchOf = [&](ConstData all) -> ConstData {
        const std::size_t length = all.size() / samples_;
        batch.clear();
        for (const std::int64_t sample : chosen) {
            const ConstData one = all.subspan(sample * length, length);
            batch.insert(batch.end(), one.begin(), one.end());
        }
        return batch;
    };
    for (std::size_t index = 0; index < inputs_.size(); ++index) {
        execution.setInput(index, batchOf(inputs_[index]));
    }
    execution.setTarget(batchOf(targets_));
}

}  // namespace arenascope
