#pragma once

#include "core/ir/model.h"
#include "core/model_file/table_writer.h"

namespace arenascope {

/// The buffers of a file that is being written. The original's keep their indexes.
class BufferList {
public:
    /// `model` is what the file is to hold.
    BufferList(TableWriter& file, const Model& model, const Model& original, OriginalBytes treatment);

    /// The buffer for these bytes. New ones go over those of `former`, or of any other buffer of their size
    /// that has become free, so that a change of values does not make the file grow.
    std::uint32_t indexOf(ConstData data, std::uint32_t former = 0);

    std::vector<TableWriter::Link> tables();

private:
    TableWriter& file_;
    OriginalBytes treatment_;
    ConstData original_;
    std::vector<TableWriter::Position> old_;
    std::map<const std::byte*, std::uint32_t> indexes_;
    /// The original's buffers whose values the model no longer has, with those values.
    std::map<std::uint32_t, ConstData> free_;
    std::vector<TableWriter::Link> added_;
};

}  // namespace arenascope
