#include "core/formats/samples.h"

#include "tests/support/test_main.h"

namespace arenascope::testing {

class SamplesTest : public QObject {
    Q_OBJECT

    using Values = std::vector<double>;

    static Values valuesOf(std::string_view table, const TableChoices& choices = {}) {
        const Array array = parseSampleTable(table, "y.csv", choices).array;
        return storedValues(array.type, array.data);
    }

private slots:
    void skipsSavedRowNumbers() {
        QCOMPARE(valuesOf(",label\n7,1\n2,0\n"), (Values{1, 0}));
        QCOMPARE(valuesOf("\"\",\"label\"\n\"1\",1\n\"2\",0\n"), (Values{1, 0}));
    }

    void keepsAFirstColumnThatMayBeData() {
        QCOMPARE(valuesOf("0,1\n1,0\n"), (Values{0, 1, 1, 0}));
        QCOMPARE(valuesOf("x,y\n0,1\n1,0\n"), (Values{0, 1, 1, 0}));
        QCOMPARE(valuesOf(",y\n0.5,1\n1,0\n"), (Values{0.5, 1, 1, 0}));
    }

    void namesWhatItSkipped() {
        QCOMPARE(parseSampleTable("x,y,z\n1,,2\n", "y.csv").name, "y.csv (without column 'y': no data)");
        QCOMPARE(parseSampleTable("x,y,z\n1,,2\n", "y.csv").taken,
                 "1 sample from line 2 on, in columns 'x', 'z'");
    }

    void readsWhatPandasWrites() {
        QCOMPARE(valuesOf(",0,1\n0,7,8\n1,9,6\n"), (Values{7, 8, 9, 6}));
        QCOMPARE(valuesOf(",0\n0,7\n"), Values{7});
        const std::string_view withoutIndex = "0,1\n7,8\n";
        VERIFY_CONTAINS(errorOf([&] { valuesOf(withoutIndex); }), "line 1 counts from 0");
        QCOMPARE(valuesOf(withoutIndex, {true}), (Values{7, 8}));
        QCOMPARE(valuesOf(withoutIndex, {false}), (Values{0, 1, 7, 8}));
        QCOMPARE(valuesOf("a,b\n7,8\n", {true}), (Values{7, 8}));
        VERIFY_CONTAINS(QString::fromStdString(parseSampleTable("0\n7\n", "y.csv").taken), "--header");
    }

    void readsWhatSavetxtWrites() {
        QCOMPARE(valuesOf("2.500000000000000000e-01 -1.000000000000000000e+01\n3.0e+00 4.0e+00\n"),
                 (Values{0.25, -10, 3, 4}));
        QCOMPARE(valuesOf("# a b\r\n   1.250    2.000\r\n# end, at 2\r\n", {.columns = "b,a"}),
                 (Values{2, 1.25}));
        QCOMPARE(valuesOf("255 128\n7 12\n"), (Values{255, 128, 7, 12}));
        QCOMPARE(valuesOf("1 234\n56\n"), (Values{1234, 56}));
        VERIFY_CONTAINS(errorOf([] { valuesOf("nan nan\n1.5 2.5\n"); }), "line 1, column 1");
        VERIFY_CONTAINS(errorOf([] { valuesOf("1.5 2.5\n3.5\n"); }), "line 2, column 2");
    }

    void aColumnWithAUnitNeedsADecision() {
        const std::string_view weather = "day,t,p,wet\n2024-01-05,1.5,990 hPa,0\n2024-01-06,2,1001.5 hPa,1\n";
        VERIFY_CONTAINS(errorOf([&] { valuesOf(weather); }), "line 2, column 'p': '990 hPa'");
        QCOMPARE(valuesOf(weather, {.columns = "wet, T"}), (Values{0, 1.5, 1, 2}));
        QCOMPARE(valuesOf(weather, {.columns = "2-3"}), (Values{1.5, 990, 2, 1001.5}));
        QCOMPARE(valuesOf("t;p\n1,5 \u00b0C;$2\n", {.columns = "t,p"}), (Values{1.5, 2}));
        VERIFY_CONTAINS(errorOf([] { valuesOf("m\n900 g\n1 kg\n", {.columns = "m"}); }),
                        "'1 kg' is not in g");
        VERIFY_CONTAINS(errorOf([&] { valuesOf(weather, {.columns = "5"}); }), "the columns 1 to 4");
        VERIFY_CONTAINS(errorOf([&] { valuesOf(weather, {.columns = "rain"}); }), "no column 'rain'");
        QCOMPARE(valuesOf("file,y\n1.png,3\n2.png,4\n"), (Values{3, 4}));
    }
};

const Suite<SamplesTest> samplesTest;

}  // namespace arenascope::testing

#include "samples_test.moc"
