#include "core/formats/json/json_reader.h"
#include "core/formats/json/json_writer.h"
#include "core/formats/json/plan_fields.h"
#include "core/planning/options/option.h"

namespace arenascope {

void fields(JsonWriter& json, const PlanOptions& options) {
    PlanOptions copy = options;
    for (const Option& option : optionTable()) {
        std::visit(
            [&]<typename Field>(const Field& field) {
                if constexpr (std::same_as<Field, OptionChoice>) {
                    json.extra(option.jsonName(), field.get(options));
                } else {
                    json.extra(option.jsonName(), field(copy));
                }
            },
            option.field);
    }
    if (options.device.sdkOfBoard != Sdk{}) {
        json.field("sdk_of_board", options.device.sdkOfBoard);
    }
    if (options.training.mode == Mode{}) {  // The format states the mode even at its default.
        json.field("mode", options.training.mode);
    }
}

void fields(const JsonReader& json, PlanOptions& options) {
    if (json.has("sdk_of_board")) {
        json.field("sdk_of_board", options.device.sdkOfBoard);
    }
    for (const Option& option : optionTable()) {
        if (!json.has(option.jsonName())) {
            continue;
        }
        json.member(option.jsonName(), [&](const JsonReader& value) {
            std::visit(
                [&]<typename Field>(const Field& field) {
                    if constexpr (std::same_as<Field, OptionChoice>) {
                        std::string name;
                        value.read(name);
                        option.set(options, name);
                    } else {
                        value.read(field(options));
                    }
                },
                option.field);
        });
    }
}

}  // namespace arenascope
