#include "core/formats/npy.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>

#include "core/base/limits.h"
#include "core/base/numbers.h"

namespace arenascope {
namespace {

constexpr std::string_view npyMagic = "\x93NUMPY";

struct NpyType {
    std::string_view code;
    ElementType type;
};

constexpr auto npyTypes = std::to_array<NpyType>({{"f2", ElementType::Float16},
                                                  {"f4", ElementType::Float32},
                                                  {"f8", ElementType::Float64},
                                                  {"i1", ElementType::Int8},
                                                  {"i2", ElementType::Int16},
                                                  {"i4", ElementType::Int32},
                                                  {"i8", ElementType::Int64},
                                                  {"u1", ElementType::UInt8},
                                                  {"u2", ElementType::UInt16},
                                                  {"u4", ElementType::UInt32},
                                                  {"u8", ElementType::UInt64},
                                                  {"b1", ElementType::Bool}});

/// What follows `key` and its colon in the header, which is a Python dictionary.
std::string_view npyHeaderValue(std::string_view header, std::string_view key) {
    const std::size_t colon = header.find(':', header.find(key));
    require(colon != std::string_view::npos, "its header has no '{}'", key);
    return trimmed(header.substr(colon + 1));
}

Shape parseNpyShape(std::string_view value) {
    require(value.starts_with('(') && value.find(')') != std::string_view::npos, "its shape is not a tuple");
    Shape shape;
    for (value = value.substr(1, value.find(')') - 1); !trimmed(value).empty();) {
        const std::size_t comma = std::min(value.find(','), value.size());
        shape.push_back(
            within("its shape", [&] { return parseNumber<std::int32_t>(trimmed(value.substr(0, comma))); }));
        require(shape.size() <= limits::rank, "its rank is past the limit of {}", limits::rank);
        value.remove_prefix(std::min(comma + 1, value.size()));
    }
    return shape;
}

void copyFromFortranOrder(ConstData source, std::size_t width, Array& array) {
    const std::int64_t count = elementCount(array.shape);
    for (std::int64_t from = 0; from < count; ++from) {
        std::int64_t rest = from;
        std::int64_t to = 0;
        for (const std::int32_t dimension : array.shape) {
            to = to * dimension + rest % dimension;
            rest /= dimension;
        }
        std::ranges::copy(source.subspan(from * width, width), &array.data[to * width]);
    }
}

}  // namespace

Array parseNpy(std::string_view content) {
    require(!content.starts_with("PK"), "this is an .npz archive; save the one array with numpy.save");
    require(content.starts_with(npyMagic) && content.size() >= 12, "this is not a NumPy .npy file");
    const std::size_t headerStart = content[6] == 1 ? 10 : 12;
    std::uint32_t headerLength = 0;
    content.copy(reinterpret_cast<char*>(&headerLength), headerStart - 8, 8);
    require(headerLength <= content.size() - headerStart, "the file ends inside its header");
    const std::string_view header = content.substr(headerStart, headerLength);

    const std::string_view quotedType = npyHeaderValue(header, "descr");
    require(quotedType.size() >= 5, "its header has no element type");
    const auto* known = std::ranges::find(npyTypes, quotedType.substr(2, 2), &NpyType::code);
    require(known != npyTypes.end() && quotedType[4] == quotedType[0],
            "its elements are {}, and not plain numbers; convert them with astype",
            quotedType.substr(0, quotedType.find(',')));
    Array array{known->type, parseNpyShape(npyHeaderValue(header, "shape")), {}};

    const ConstData stored = asData(content.substr(headerStart + headerLength));
    const std::size_t size = sizeOf(array.type, array.shape).count();
    require(stored.size() >= size, "it has {} bytes of data, but {} {} needs {}", stored.size(),
            typeName(array.type), shapeText(array.shape), size);
    const std::size_t width = bitsOf(array.type) / 8;
    array.data.assign(stored.data(), stored.data() + size);
    if (npyHeaderValue(header, "fortran_order").starts_with("True")) {
        copyFromFortranOrder(stored, width, array);
    }
    for (std::size_t at = 0; quotedType[1] == '>' && at < size; at += width) {
        std::ranges::reverse(std::span(array.data).subspan(at, width));
    }
    return array;
}

Array loadNpy(const Path& path) {
    const SharedData file = loadFile(path, FileAccess::Map);
    return within(path.string(), [&] { return parseNpy(asText(file.bytes)); });
}

std::string npyOf(const Array& array) {
    const auto* known = std::ranges::find(npyTypes, array.type, &NpyType::type);
    if (known == npyTypes.end()) {  // NumPy has no such type, but float32 holds its values exactly.
        std::vector<double> values = storedValues(array.type, array.data);
        require(std::ssize(values) >= elementCount(array.shape), "{} cannot be saved as .npy",
                typeName(array.type));
        values.resize(elementCount(array.shape));
        return npyOf(arrayOf(ElementType::Float32, array.shape, values));
    }
    std::string header = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                     bitsOf(array.type) == 8 ? '|' : '<', known->code,
                                     fmt::join(array.shape, ", "), array.shape.size() == 1 ? "," : "");
    constexpr std::size_t preamble = 10;
    header.resize(alignUp(Bytes(preamble + header.size() + 1), 64_B).count() - preamble, ' ');
    header.back() = '\n';
    std::string file(npyMagic);
    file += {1, 0, static_cast<char>(header.size() % 256), static_cast<char>(header.size() / 256)};
    return file.append(header).append(asText(array.data));
}

}  // namespace arenascope
