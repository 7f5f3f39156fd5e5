#include "core/model_file/file_layout.h"

#include <flatbuffers/reflection.h>
#include <map>
#include <model_bfbs_generated.h>

#include "core/base/numbers.h"

namespace arenascope {

namespace {

std::optional<std::string_view> attributeOf(const auto& definition, const char* name) {
    const auto* found =
        definition.attributes() != nullptr ? definition.attributes()->LookupByKey(name) : nullptr;
    return found != nullptr ? std::optional(found->value()->string_view()) : std::nullopt;
}

struct SchemaLayouts {
    SchemaLayouts() {
        const reflection::Schema& schema = *reflection::GetSchema(schema::ModelBinarySchema::data());
        tables.resize(schema.objects()->size());
        for (std::size_t index = 0; const reflection::Object* object : *schema.objects()) {
            TableLayout& table = tables[index++];
            table.name = object->name()->string_view();
            table.name.remove_prefix(table.name.rfind('.') + 1);
            table.fields.resize(object->fields()->size());
            for (const reflection::Field* field : *object->fields()) {
                table.fields.at(field->id()) = layoutOf(*field);
            }
            if (const auto kind = attributeOf(*object, "options_kind")) {
                options[parseNumber<int>(*kind)] = &table;
            }
        }
    }

    [[nodiscard]] FieldLayout layoutOf(const reflection::Field& field) const {
        const reflection::Type& type = *field.type();
        const bool isList = type.base_type() == reflection::Vector;
        const reflection::BaseType element = isList ? type.element() : type.base_type();
        FieldLayout layout{.kind = isList ? FieldLayout::Vector : FieldLayout::Scalar,
                           .width = attributeOf(field, "any_width") ? 0 : flatbuffers::GetTypeSize(element),
                           .isUnread = attributeOf(field, "unread").has_value(),
                           .isFar = attributeOf(field, "far").has_value()};
        if (element == reflection::String) {
            layout.kind = FieldLayout::Text;
            layout.width = 1;
        } else if (element == reflection::Obj) {
            layout.kind = isList ? FieldLayout::Tables : FieldLayout::Table;
            layout.table = &tables.at(type.index());
        }
        if (const auto use = attributeOf(field, "use")) {
            layout.use = parseName<FileUse>(*use, "use");
        }
        return layout;
    }

    std::vector<TableLayout> tables;
    std::map<int, const TableLayout*> options;
};

const SchemaLayouts& schemaLayouts() {
    static const SchemaLayouts layouts;
    return layouts;
}

}  // namespace

FieldLayout TableLayout::field(FieldNumber number) const {
    if (number.value < std::ssize(fields)) {
        return fields[number.value];
    }
    return {name == "Options" ? FieldLayout::Scalar : FieldLayout::Unknown};
}

const TableLayout& TableLayout::layoutBehind(const FlatView& file, FlatView::Position table,
                                             FieldNumber number) const {
    const TableLayout& declared = *fields.at(number.value).table;
    return declared.name == "Options" ? optionsLayout(file.scalar<std::uint8_t>(table, number.value - 1))
                                      : declared;
}

const TableLayout& tableLayout(std::string_view name) {
    return *std::ranges::find(schemaLayouts().tables, name, &TableLayout::name);
}

const TableLayout& optionsLayout(std::uint8_t kind) {
    const auto found = schemaLayouts().options.find(kind);
    return found != schemaLayouts().options.end() ? *found->second : tableLayout("Options");
}

}  // namespace arenascope
