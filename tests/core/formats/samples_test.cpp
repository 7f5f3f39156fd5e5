#include "core/formats/samples.h"

#include "tests/support/test_main.h"

namespace arenascope::testing {

class SamplesTest : public QObject {
    Q_OBJECT

    using Values = std::vector<double>;

    static Values valuesOf(std::string_view table) {
        const Array array = parseSampleTable(table, "y.csv").array;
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
        QCOMPARE(parseSampleTable("x,y,z\n1,,2\n", "y.csv").name, "y.csv (without column 2: no values)");
    }
};

const Suite<SamplesTest> samplesTest;

}  // namespace arenascope::testing

#include "samples_test.moc"
