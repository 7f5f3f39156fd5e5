#pragma once

#include "core/base/bytes.h"
#include "core/ir/training_graph.h"

namespace arenascope {

/// Reads a list such as "3:bias,5:all", where a bare index means `all`, or else the path of a config file.
TrainableOps parseTrainableOps(const std::string& text);

/// onert-micro's binary config file.
TrainableOps parseTrainingConfig(ConstData file);
std::string trainingConfigBytes(const TrainableOps& operators);

}  // namespace arenascope
