#include "core/ir/compression.h"

#include <array>
#include <cstring>
#include <utility>

#include "core/base/error.h"

namespace arenascope {
namespace {

/// Reads fields from the highest bit of each byte downwards.
class PackedBits {
public:
    explicit PackedBits(ConstData bytes) : bytes_(viewAs<std::uint8_t>(bytes)) {}

    /// Bits past the end are zeros, since a Huffman table may look further than the last code reaches.
    [[nodiscard]] std::uint32_t peek(int count) const {
        std::uint32_t value = 0;
        for (std::size_t bit = position_; bit < position_ + count; ++bit) {
            value = value << 1 | (bit / 8 < bytes_.size() ? bytes_[bit / 8] >> (7 - bit % 8) & 1 : 0);
        }
        return value;
    }

    std::uint32_t take(int count) {
        const std::uint32_t value = peek(count);
        position_ += count;
        require(position_ <= bytes_.size() * 8, "its compressed data ends too early");
        return value;
    }

private:
    std::span<const std::uint8_t> bytes_;
    std::size_t position_ = 0;
};

/// The elements of a compressed tensor, and the channel of each.
struct PackedLayout {
    explicit PackedLayout(const Tensor& tensor)
        : elements(tensor.elements()),
          width(bitsOf(tensor.type) / 8),
          channels(std::max<std::size_t>(tensor.quantization.scales.size(), 1)) {
        require(width > 0, "{} values cannot be compressed", typeName(tensor.type));
        const std::int32_t axis = tensor.quantization.axis;
        const bool last = axis == tensor.rank() - 1;
        require(
            channels == 1 ||
                (tensor.rank() > 0 && (axis == 0 || last) && std::cmp_equal(tensor.shape[axis], channels)),
            "it is compressed, so its {} scales must run along its first or its last dimension", channels);
        run = last ? 1 : std::max<std::size_t>(elements / channels, 1);
    }

    [[nodiscard]] std::size_t channelOf(std::size_t element) const { return element / run % channels; }

    void copyValue(ConstData table, std::size_t entry, MutableData target, std::size_t element) const {
        require(entry < table.size() / width, "its compressed data names value {}, but its table has {}",
                entry, table.size() / width);
        std::memcpy(&target[element * width], &table[entry * width], width);
    }

    void setInteger(std::int64_t value, MutableData target, std::size_t element) const {
        std::memcpy(&target[element * width], &value, std::min(width, sizeof(value)));
    }

    std::size_t elements;
    std::size_t width;
    std::size_t channels;
    std::size_t run = 1;  ///< So many elements in a row belong to one channel.
};

void requireIndexBits(std::int32_t bits) {
    constexpr int widestIndex = 7;
    require(bits >= 1 && bits <= widestIndex, "its compressed indexes have {} bits, but must have 1 to {}",
            bits, widestIndex);
}

void decodeIndexes(const PackedLayout& layout, PackedBits bits, const LookupTable& table,
                   std::size_t valuesPerChannel, MutableData elements) {
    requireIndexBits(table.indexBits);
    for (std::size_t element = 0; element < layout.elements; ++element) {
        const std::size_t entry = layout.channelOf(element) * valuesPerChannel + bits.take(table.indexBits);
        layout.copyValue(table.values, entry, elements, element);
    }
}

/// One bit for each element says whether it is the next of the kept values, or the zero point.
void decodePruned(const Tensor& output, PackedBits bits, ConstData kept, MutableData elements) {
    const PackedLayout layout(output);
    const std::vector<std::int64_t>& zeros = output.quantization.zeroPoints;
    for (std::size_t element = 0, next = 0; element < layout.elements; ++element) {
        if (bits.take(1) != 0) {
            layout.copyValue(kept, next++, elements, element);
        } else {
            const std::size_t channel = layout.channelOf(element);
            layout.setInteger(channel < zeros.size() ? zeros[channel] : 0, elements, element);
        }
    }
}

/// A table entry has, from its top: one bit that marks a symbol, four bits of a count, and a value. For a
/// symbol, the count is the bits that it used of the last index. Otherwise the value is the distance to the
/// next table, and the count is one less than the bits of the index into that.
template <typename Entry>
void decodeHuffman(const Tensor& output, PackedBits bits, ConstData tables, int firstIndexBits,
                   MutableData elements) {
    constexpr int valueBits = 8 * sizeof(Entry) - 5;
    require(output.type == ElementType::Int8 || (output.type == ElementType::Int16 && sizeof(Entry) == 4),
            "Huffman tables of {} bits cannot hold {} values", 8 * sizeof(Entry), typeName(output.type));
    const PackedLayout layout(output);
    for (std::size_t element = 0; element < layout.elements; ++element) {
        std::size_t position = 0;
        for (int indexBits = firstIndexBits;;) {
            position += bits.peek(indexBits);
            require(position < tables.size() / sizeof(Entry),
                    "a code leads past the end of its Huffman tables");
            Entry entry = 0;
            std::memcpy(&entry, &tables[position * sizeof(Entry)], sizeof(Entry));
            const auto count = static_cast<int>(entry >> valueBits & 15U);
            const std::uint32_t value = entry & ((1U << valueBits) - 1);
            if (entry >> (valueBits + 4) != 0) {
                bits.take(std::min(count, indexBits));
                layout.setInteger(value, elements, element);
                break;
            }
            bits.take(indexBits);
            position += value;
            indexBits = count + 1;
        }
    }
}

/// What an ancillary tensor starts with. Its tables follow.
struct AncillaryHeader {
    enum Method : std::uint8_t { Lookup, Huffman, Pruning };

    std::uint8_t method;
    std::uint8_t version;
    std::array<std::uint8_t, 2> reserved;
    std::uint8_t methodVersion;
    std::uint8_t parameters;
    std::uint8_t valuesPerChannel;
    std::array<std::uint8_t, 9> unused;
};

}  // namespace

void checkLookupTable(const Tensor& tensor, ConstData packed, const LookupTable& table) {
    const PackedLayout layout(tensor);
    requireIndexBits(table.indexBits);
    const std::size_t needed = (layout.elements * table.indexBits + 7) / 8;
    require(packed.size() >= needed, "it has {} of compressed data, but {} at {} bits an element needs {}",
            counted(std::ssize(packed), "byte"), tensor.description(), table.indexBits, needed);
    require(table.values.size() >= layout.channels * layout.width,
            "its table of {} has no value for each of its {}", counted(std::ssize(table.values), "byte"),
            counted(static_cast<std::int64_t>(layout.channels), "channel"));
}

void unpackLookupTable(const Tensor& tensor, MutableData elements) {
    const PackedLayout layout(tensor);
    const LookupTable& table = tensor.lookupTable.value();
    decodeIndexes(layout, PackedBits(tensor.data), table,
                  table.values.size() / layout.width / layout.channels, elements);
}

void decodeWeights(const Tensor& output, ConstData packed, ConstData ancillary, MutableData elements) {
    AncillaryHeader header{};
    require(ancillary.size() >= sizeof(header), "its ancillary tensor has {}, but a header takes {}",
            counted(std::ssize(ancillary), "byte"), sizeof(header));
    std::memcpy(&header, ancillary.data(), sizeof(header));
    require(header.version == 1 && header.methodVersion == 1,
            "its ancillary tensor has version {}.{}, and only 1.1 is known", header.version,
            header.methodVersion);
    const ConstData tables = ancillary.subspan(sizeof(header));
    const PackedBits bits(packed);
    switch (header.method) {
        case AncillaryHeader::Lookup:
            return decodeIndexes(PackedLayout(output), bits, {tables, header.parameters & 7},
                                 header.valuesPerChannel, elements);
        case AncillaryHeader::Pruning: return decodePruned(output, bits, tables, elements);
        case AncillaryHeader::Huffman: {
            const auto decode =
                (header.parameters & 1) != 0 ? decodeHuffman<std::uint32_t> : decodeHuffman<std::uint16_t>;
            return decode(output, bits, tables, (header.parameters >> 4) + 1, elements);
        }
        default: fail("its compression method {} is unknown", header.method);
    }
}

}  // namespace arenascope
