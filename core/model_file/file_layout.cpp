#include "core/model_file/file_layout.h"

#include <map>

namespace arenascope {

FieldLayout TableLayout::field(int number) const {
    if (number < std::ssize(fields)) {
        return fields[number];
    }
    return {mayHaveMore ? FieldLayout::Scalar : FieldLayout::Unknown, 0};
}

namespace file_layout {
namespace {

constexpr FieldLayout byteField{FieldLayout::Scalar, 1};
constexpr FieldLayout wordField{FieldLayout::Scalar, 4};
constexpr FieldLayout longField{FieldLayout::Scalar, 8};
constexpr FieldLayout byteList{FieldLayout::Vector, 1};
constexpr FieldLayout wordList{FieldLayout::Vector, 4};
constexpr FieldLayout longList{FieldLayout::Vector, 8};
constexpr FieldLayout textField{FieldLayout::Text, 1};
constexpr FieldLayout nameField{FieldLayout::Text, 1, nullptr, FileUse::Names, true};
constexpr FieldLayout unknownField{FieldLayout::Unknown};

constexpr FieldLayout unread(FieldLayout field) {
    field.isUnread = true;
    return field;
}

FieldLayout listOf(const TableLayout& table, std::optional<FileUse> use = {}) {
    return {FieldLayout::Tables, 4, &table, use};
}

const TableLayout& graphLayout() {
    // Shape, type, buffer, name, quantisation, variable, sparsity, shape signature, has rank, variants.
    static const TableLayout tensor{"tensor",
                                    {wordList,
                                     byteField,
                                     wordField,
                                     nameField,
                                     {FieldLayout::Table, 4, &quantization(), FileUse::Quantization},
                                     byteField,
                                     unknownField,
                                     unread(wordList),
                                     unread(byteField),
                                     unknownField}};
    // Code, inputs, outputs, options with their kind, custom options with their format, mutating inputs,
    // intermediates, options after the flatbuffer (two fields), StableHLO's options (two), debug index.
    static const TableLayout op{"operator",
                                {wordField,
                                 wordList,
                                 wordList,
                                 byteField,
                                 {FieldLayout::Options},
                                 byteList,
                                 byteField,
                                 unread(byteList),
                                 wordList,
                                 unknownField,
                                 unknownField,
                                 byteField,
                                 unknownField,
                                 unread(wordField)}};
    // Tensors, inputs, outputs, operators, name, debug index.
    static const TableLayout graph{
        "subgraph", {listOf(tensor), wordList, wordList, listOf(op), nameField, unread(wordField)}};
    return graph;
}

}  // namespace

const TableLayout& quantization() {
    // Minima, maxima, scales, zero points, details with their kind, axis.
    static const TableLayout layout{
        "quantisation",
        {unread(wordList), unread(wordList), wordList, longList, byteField, unknownField, wordField}};
    return layout;
}

const TableLayout& buffer() {
    // The data, then the offset and the size of data that lies after the flatbuffer.
    static const TableLayout layout{
        "buffer", {{FieldLayout::Vector, 1, nullptr, FileUse::Unused}, longField, longField}};
    return layout;
}

const TableLayout& metadata() {
    static const TableLayout layout{"metadata", {textField, wordField}};
    return layout;
}

const TableLayout& model() {
    static const TableLayout code{"operator code", {byteField, textField, wordField, wordField}};
    static const TableLayout namedTensor{"signature", {textField, wordField}};
    static const TableLayout signature{
        "signature", {listOf(namedTensor), listOf(namedTensor), textField, textField, wordField}};
    // Version, codes, subgraphs, description, buffers, an old list of metadata, metadata, signatures.
    static const TableLayout layout{
        "model",
        {wordField, listOf(code), listOf(graphLayout()), nameField, listOf(buffer()), unread(wordList),
         listOf(metadata(), FileUse::Metadata), unread(listOf(signature, FileUse::Names))}};
    return layout;
}

const TableLayout& optionsLayout(const FlatView& file, FlatView::Position table, int number) {
    // By their place in the union BuiltinOptions. All other options hold only scalars.
    static const std::map<std::uint8_t, TableLayout> withLists{
        {3, {"CONCAT_EMBEDDINGS options", {wordField, wordList, wordList}}},
        {17, {"RESHAPE options", {wordList}}},
        {30, {"SQUEEZE options", {wordList}}},
        {111, {"VAR_HANDLE options", {textField, textField}}},
        {115, {"BUCKETIZE options", {wordList}}}};
    static const TableLayout scalars{"options", {}, true};
    const auto found = withLists.find(file.scalar<std::uint8_t>(table, number - 1));
    return found != withLists.end() ? found->second : scalars;
}

}  // namespace file_layout
}  // namespace arenascope
