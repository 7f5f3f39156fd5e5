#include "core/formats/tensor_input.h"

#include "core/base/error.h"
#include "core/formats/npy.h"
#include "core/ir/operators/shape_math.h"

namespace arenascope {

TensorInput fitToTensor(Array array, const Tensor& tensor) {
    const bool flat = array.shape.size() == 1 && array.shape[0] == tensor.elements();
    require(flat || withoutOnes(array.shape) == withoutOnes(tensor.shape),
            "it has the shape {}, but the input is {}; {} and {} change what the model takes",
            shapeText(array.shape), tensor.description(), mention("batch"), mention("shape"));
    if (array.type == tensor.type) {
        return {std::move(array.data), {}};
    }
    std::vector<double> values = storedValues(array.type, array.data);
    const auto& [scales, zeroPoints, axis] = tensor.quantization;
    if (isFloating(array.type) && !isFloating(tensor.type) && scales.size() == 1 && scales[0] > 0) {
        const std::int64_t zero = zeroPoints.empty() ? 0 : zeroPoints[0];
        for (double& value : values) {
            value = std::round(static_cast<float>(value) / scales[0]) + static_cast<double>(zero);
        }
        return {arrayOf(tensor.type, tensor.shape, values).data,
                fmt::format("quantised to {} with scale {} and zero point {}", typeName(tensor.type),
                            scales[0], zero)};
    }
    Array converted = arrayOf(tensor.type, tensor.shape, values);
    require(isFloating(tensor.type) || storedValues(converted.type, converted.data) == values,
            "it holds {} values that the {} input cannot hold", typeName(array.type), typeName(tensor.type));
    return {std::move(converted.data),
            fmt::format("converted from {} to {}", typeName(array.type), typeName(tensor.type))};
}

TensorInput loadTensorInput(const Path& path, const Tensor& tensor) {
    if (const std::string extension = extensionOf(path); extension == ".bin" || extension == ".raw") {
        const SharedData file = loadFile(path, FileAccess::Map);
        require(file.bytes.size() == tensor.size().count(),
                "{}: it has {} bytes, but the input is {} and needs {}", path.string(), file.bytes.size(),
                tensor.description(), tensor.size());
        return {{file.bytes.begin(), file.bytes.end()}, {}};
    }
    Array array = loadNpy(path);
    return within(path.string(), [&] { return fitToTensor(std::move(array), tensor); });
}

}  // namespace arenascope
