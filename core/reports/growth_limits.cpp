#include "core/reports/growth_limits.h"

#include "core/formats/json/json_writer.h"

namespace arenascope {

std::string GrowthLimits::failureOf(const Growth& growth) const {
    if (ram && growth.ram > *ram) {
        return fmt::format("it grew by {} more than allowed", exactSize(growth.ram - *ram));
    }
    if (flash && growth.flash > *flash) {
        return fmt::format("its {} grew by {} more than allowed", flashName,
                           exactSize(growth.flash - *flash));
    }
    if (ram && growth.hasNewErrors) {
        return "the plan has errors, and the base had none";
    }
    return ram && growth.hasUnknownSizes ? "some sizes are known only at run time" : "";
}

std::string GrowthLimits::outcomeText(const std::string& failure) const {
    return fmt::format("Growth of at most {}{}{}: {}", ram ? exactSize(*ram) : "",
                       ram && flash ? ", and " : "", flash ? exactSize(*flash) + " in " + flashName : "",
                       failure.empty() ? "passed" : "failed, " + failure);
}

void GrowthLimits::write(JsonWriter& json, const std::string& failure) const {
    json.extra("max_growth", ram);
    json.extra("max_flash_growth", flash);
    if (any()) {
        json.field("passed", failure.empty());
    }
}

}  // namespace arenascope
