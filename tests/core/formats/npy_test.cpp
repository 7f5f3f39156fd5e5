#include "core/formats/npy.h"

#include "core/formats/tensor_input.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class NpyTest : public QObject {
    Q_OBJECT

    static std::string fileOf(const std::string& header, const std::string& data) {
        return std::string("\x93NUMPY\x01") + '\0' + static_cast<char>(header.size()) + '\0' + header + data;
    }

    static Array numbers(ElementType type, Shape shape, const std::vector<double>& values) {
        return arrayOf(type, std::move(shape), values);
    }

private slots:
    void writesWhatNumPyWrites() {
        const std::string file = npyOf(numbers(ElementType::Int16, {2}, {1, 258}));
        QCOMPARE(file.substr(10, 57), "{'descr': '<i2', 'fortran_order': False, 'shape': (2,), }");
        QCOMPARE(file.substr(127), std::string("\n\x01\x00\x02\x01", 5));
        const Array scalar = numbers(ElementType::Float16, {}, {0.5});
        QVERIFY(parseNpy(npyOf(scalar)) == scalar);
    }

    void convertsByteOrderAndFortranOrder() {
        const std::string data("\0\1\0\4\0\2\0\5\0\3\0\6", 12);
        const Array array =
            parseNpy(fileOf("{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3)}", data));
        QVERIFY(array == numbers(ElementType::Int16, {2, 3}, {1, 2, 3, 4, 5, 6}));
    }

    void saysWhatIsWrong() {
        const auto errorFor = [](const std::string& type, const std::string& shape) {
            return errorOf([&] {
                parseNpy(fileOf("{'descr': '" + type + "', 'fortran_order': False, 'shape': " + shape + "}",
                                "1234"));
            });
        };
        VERIFY_CONTAINS(errorFor("<f4", "(2,)"), "4 bytes of data, but float32 [2] needs 8");
        VERIFY_CONTAINS(errorFor("|O", "(1,)"), "not plain numbers");
        VERIFY_CONTAINS(errorFor("<f4", "(-1,)"), "negative");
        VERIFY_CONTAINS(errorOf([] { parseNpy("1,2,3\n4,5,6\n"); }), "not a NumPy");
    }

    void fitsValuesToAnInput() {
        const Tensor quantised{.type = ElementType::Int8, .shape = {1, 3}, .quantization = {{0.5F}, {-2}}};
        QVERIFY(fitToTensor(numbers(ElementType::Float64, {3}, {0, 1.2, 999}), quantised).data ==
                numbers(ElementType::Int8, {3}, {-2, 0, 127}).data);
        QVERIFY(fitToTensor(numbers(ElementType::Float64, {3, 1}, {1, 2, 3}), {.shape = {1, 3}}).data ==
                numbers(ElementType::Float32, {3}, {1, 2, 3}).data);
        VERIFY_CONTAINS(errorOf([&] {
                            fitToTensor(numbers(ElementType::UInt8, {3}, {0, 1, 200}), quantised);
                        }),
                        "cannot hold");
        VERIFY_CONTAINS(errorOf([&] {
                            fitToTensor(numbers(ElementType::Int8, {2}, {0, 1}), quantised);
                        }),
                        "has the shape [2]");
    }
};

const Suite<NpyTest> npyTest;

}  // namespace arenascope::testing

#include "npy_test.moc"
