#pragma once

#include "core/formats/json/json_reader.h"
#include "core/formats/json/json_writer.h"
#include "core/planning/plan.h"

// A saved plan as a part of a larger document.

namespace arenascope {

/// The fields of the object that the writer has open.
void writePlanFields(JsonWriter& json, const Plan& plan);

/// See `loadPlan`. The model may be null.
PlanPtr readPlanFields(const JsonReader& json, const ModelPtr& model);

}  // namespace arenascope
