#include "app/document/picture_input.h"

#include <QBuffer>
#include <QImageReader>

namespace arenascope {
namespace {

std::pair<double, double> blackAndWhite(const Tensor& tensor, PixelRange range) {
    switch (range) {
        case PixelRange::ZeroToOne: return {0, 1};
        case PixelRange::MinusOneToOne: return {-1, 1};
        case PixelRange::ZeroTo255: return {0, 255};
        case PixelRange::Auto: break;
    }
    if (bitsOf(tensor.type) != 8) {
        return {0, 1};
    }
    const Tensor pair{.type = tensor.type, .shape = {2}, .quantization = tensor.quantization};
    const std::array extremes{-1e9, 1e9};
    const std::vector<double> ends = realValues(pair, arrayOf(tensor.type, pair.shape, extremes).data);
    return {ends[0], ends[1]};
}

}  // namespace

TensorInput loadPictureInput(const Path& path, const Tensor& tensor, PixelRange range) {
    const Shape& shape = tensor.shape;
    require(shape.size() == 4 && shape[0] == 1 && (shape[3] == 1 || shape[3] == 3) && tensor.elements() > 0,
            "{}: a picture needs an input of shape [1, height, width, 1 or 3], and this one is {}",
            path.string(), tensor.description());
    QBuffer file;
    file.setData(QByteArray::fromStdString(readFile(path)));
    QImageReader reader(&file);
    reader.setAutoTransform(true);
    const QImage original = reader.read();
    require(!original.isNull(), "{}: cannot read the picture: {}", path.string(),
            reader.errorString().toStdString());
    const bool grey = shape[3] == 1;
    const QImage picture =
        original.scaled(shape[2], shape[1], Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
            .convertToFormat(grey ? QImage::Format_Grayscale8 : QImage::Format_RGB888);
    require(!picture.isNull(), "{}: cannot scale the picture to {}", path.string(), shapeText(shape));

    const auto [black, white] = blackAndWhite(tensor, range);
    std::vector<double> values;
    values.reserve(tensor.elements());
    for (int row = 0; row < shape[1]; ++row) {
        for (const uchar level :
             std::span(picture.constScanLine(row), std::size_t{1} * shape[2] * shape[3])) {
            values.push_back(black + (white - black) * level / 255);
        }
    }
    TensorInput input = within(
        path.string(), [&] { return fitToTensor(arrayOf(ElementType::Float32, shape, values), tensor); });
    input.conversion =
        fmt::format("{}x{} pixels scaled to {}x{} {}, black as {:.4g} and white as {:.4g}{}{}",
                    original.width(), original.height(), shape[2], shape[1], grey ? "grey" : "RGB", black,
                    white, input.conversion.empty() ? "" : ", ", input.conversion);
    return input;
}

}  // namespace arenascope
