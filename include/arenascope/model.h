#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "arenascope/errors.h"

namespace arenascope {
struct Model;
}

namespace arenascope::api {

struct TensorInfo {
    std::string name;
    std::string type;  ///< "float32", "int8".
    std::vector<std::int32_t> shape;
    std::size_t bytes = 0;
    bool dynamic = false;  ///< Only a run can tell the shape.
    std::vector<float> scales;
    std::vector<std::int64_t> zeroPoints;
};

struct OperatorInfo {
    std::string type;                  ///< "CONV_2D".
    std::vector<std::int32_t> inputs;  ///< Tensor indexes; -1 for an absent optional operand.
    std::vector<std::int32_t> outputs;
};

struct GraphInfo {
    std::string name;
    std::vector<TensorInfo> tensors;
    std::vector<OperatorInfo> operators;
    std::vector<std::int32_t> inputs;
    std::vector<std::int32_t> outputs;
};

/// A circle or tflite model. It never changes, so copies are cheap and threads may share it.
class Model {
public:
    /// Maps a model file, or reads a C array of one or an nnpackage folder.
    explicit Model(const std::filesystem::path& path);

    /// Copies the bytes. `name` stands for them in messages.
    Model(std::span<const std::byte> bytes, const std::string& name);

    [[nodiscard]] std::vector<std::string> signatures() const;

private:
    friend class Plan;
    std::shared_ptr<const arenascope::Model> model_;
};

}  // namespace arenascope::api
