#pragma once

#include <QString>

#include "core/model_file/building/model_builder.h"
#include "core/planning/plan.h"

/// Tiny hand-built models, and ways to look into their plans.
namespace arenascope::testing {

/// A FULLY_CONNECTED with fixed weights. It adds three tensors: weights, bias, output.
TensorIndex addDense(ModelBuilder& builder, TensorIndex input, std::int32_t units,
                     Activation activation = Activation::None);

/// Input t0 and dense layers, whose outputs are t3, t6 and so on.
ModelPtr denseChain(const std::vector<std::int32_t>& widths);

/// 0: t3 = dense(t0); 1: t6 = dense(t3); 2: t7 = t6 + t3; 3: t10 = dense(t7).
ModelPtr denseResidual();

/// 0: t2 = RELU(t0); 1: t3, t4 = WHILE(t1, t2), which doubles its value three times; 2: t5 = -t4.
ModelPtr doublingLoop();

/// A tflite model that keeps its input in so many resource variables, and reads the last one back.
ModelPtr modelWithVariables(int count);

/// A convolution, a max pool, a reshape and a dense layer.
ModelPtr pooledConvolution();

/// All trained weights after three steps on seeded data. Throws if a step reads bytes that are not its own.
std::vector<double> trainedWeights(const PlanPtr& plan);

/// The first buffer with this key, in this arena if one is named. Throws if there is none.
BufferId keyedBuffer(const Plan& plan, std::string_view key, std::string_view arena = {});
Bytes arenaSize(const Plan& plan, std::string_view arena);
Bytes outsideSize(const Plan& plan, std::string_view part);

/// "+t3 +t6 -t3".
QString eventsText(const Plan& plan, std::string_view arena);

/// The messages of the findings of one kind, a line each.
QString findingsText(const Plan& plan, FindingKind kind);
QString errorsText(const Plan& plan);

}  // namespace arenascope::testing
