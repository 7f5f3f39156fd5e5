#pragma once

#include <benchmark/benchmark.h>
#include <functional>

#include "core/ir/model.h"

namespace arenascope::testing {

/// Registers `measure` as "<name>/<file>" for each model in ARENASCOPE_MODELS, which colons separate, or else
/// for a sample model. An InputError, such as a model that cannot be trained, skips that benchmark.
bool benchmarkEachModel(const std::string& name, void (*measure)(benchmark::State&, const ModelPtr&));

/// Runs both in turns, so that a busy machine slows them alike. Reports their least CPU times as "<name>_us",
/// and `first` over `second` as "ratio".
void compareCpuTimes(benchmark::State& state, const std::string& firstName,
                     const std::function<void()>& first, const std::string& secondName,
                     const std::function<void()>& second);

}  // namespace arenascope::testing
