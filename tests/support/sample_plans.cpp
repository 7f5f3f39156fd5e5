#include "tests/support/sample_plans.h"

#include "core/model_file/building/model_builder.h"
#include "core/planning/search/plan_model.h"

namespace arenascope::testing {

PlanPtr samplePlan(const std::string& name, const PlanOptions& options) {
    return planModel(sampleModel(name), options);
}

ModelPtr oddlyNamedModel() {
    ModelBuilder builder;
    TensorIndex last = builder.input({1, 64});
    builder[last].name = "</script><b>";
    for (const char* name :
         {"=1+1", "a,\"b\"\nc", "*/ #error ?\?/", "\xff\xfe <!-- @all | [x](y)", "größe {0}"}) {
        last = builder.apply(OpCode::SOFTMAX, {last});
        builder[last].name = name;
    }
    builder.output(last);
    return builder.build(ModelFormat::Tflite);
}

}  // namespace arenascope::testing
