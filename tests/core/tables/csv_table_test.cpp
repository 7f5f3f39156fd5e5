#include "core/tables/csv_table.h"

#include "tests/support/test_main.h"

namespace arenascope::testing {
namespace {

CsvTable namedSizes(std::string_view text) {
    return CsvTable::withColumns(text, "list.csv", {"name", "size"});
}

std::int64_t firstListedSize(std::string_view text) {
    const CsvTable table = namedSizes(text);
    return table.wholeNumber(0, table.column("size"));
}

}  // namespace

class CsvTableTest : public QObject {
    Q_OBJECT

private slots:
    void readsFilesAsPeopleSaveThem() {
        for (const char* text :
             {"name,size\na;b,1024\nc,2\n", "\xEF\xBB\xBFname,size\r\na;b,1024\r\nc,2",
              "name,size\ra;b,1024\rc,2\r", "Size ;NAME\n1 024; \"a;b\"\n2,0;c\n",
              "name\tsize\t\t\na;b\t+1024.0\t\t\nc\t2e0\n",
              "Sizes, by name\n\n,\nname,size\n\na;b,\"1,024\"\n,,\n# more\nname,size\nc,2\n\n"}) {
            const CsvTable table = namedSizes(text);
            QCOMPARE(table.rows(), 2U);
            QCOMPARE(table.text(0, table.column("name")), "a;b");
            QCOMPARE(table.wholeNumber(0, table.column("size")), 1024);
            QCOMPARE(table.wholeNumber(1, table.column("size")), 2);
        }
    }

    void readsNumbersWithOrWithoutAHeader() {
        for (const char* text :
             {"0.5,-2\n3,4e1\n", "x,y\n0.5,-2\n3,40\n", "Run 7\nx;y\n0,5;-2\n3;40,0\n", "0.5\t-2\n3\t40\n"}) {
            const CsvTable table = CsvTable::ofNumbers(text, "data.csv");
            QCOMPARE(table.rows(), 2U);
            QCOMPARE(table.columns(), 2U);
            QCOMPARE(table.number(0, 0), 0.5);
            QCOMPARE(table.number(1, 1), 40.0);
        }
        VERIFY_CONTAINS(errorOf([] { return CsvTable::ofNumbers("1,x\n3,4\n", "data.csv").number(0, 1); }),
                        "data.csv: line 1, column 2: 'x' is not a number");
    }

    void takesNoRowOfMostlyMissingValuesForAHeader() {
        const CsvTable table = CsvTable::ofNumbers("x,y,z\n0.5,NaN,NaN\n1,2,3\n", "data.csv");
        VERIFY_CONTAINS(errorOf([&] { return table.number(0, 1); }),
                        "line 2, column 'y': 'NaN' is not a number");
        QCOMPARE(CsvTable::ofNumbers("x,2019,z\n1,2,3\n", "data.csv").rows(), 1U);
    }

    void countsLinesInsideQuotes() {
        const CsvTable table = namedSizes("name,size\n\"two\r\nlines\",1\n\nb,\n");
        QCOMPARE(table.text(0, 0), "two\nlines");
        VERIFY_CONTAINS(errorOf([&] { return table.number(1, 1); }),
                        "list.csv: line 5, column 'size': the field is empty");
    }

    void namesWhatIsWrongOrAmbiguous() {
        const std::vector<std::pair<std::string, const char*>> cases{
            {"", "no header with the columns name, size"},
            {"name,bytes\na,1\n", "line 1: the header has no column 'size'"},
            {"name,size,Size\na,1,2\n", "two columns are named 'size'"},
            {"name;size\na;1.024\n", "'1.024' is ambiguous"},
            {"name,size\na,1,024\n", "line 2: 3 fields in a table of 2 columns"},
            {"name,size\na,1.05E+06\n", "may have been rounded"},
            {"name,size\na,1.5\n", "'1.5' is not a whole number"},
            {"name,size\na,99999999999999999999\n", "is not a whole number in range"},
            {"name,size\n\"a,1\nb,2\n", "line 2: a quotation mark is never closed"},
            {std::string("n\0a\0", 4), "not UTF-8"}};
        for (const auto& one : cases) {
            VERIFY_CONTAINS(errorOf([&] { firstListedSize(one.first); }), one.second);
        }
    }

    void writesFieldsThatStayText() {
        QCOMPARE(csvField("conv"), "conv");
        QCOMPARE(csvField("-1"), "-1");
        QCOMPARE(csvField("=1+1"), "'=1+1");
        QCOMPARE(csvField("@a,\"b\""), "\"'@a,\"\"b\"\"\"");
        QCOMPARE(csvFieldAsGiven("=1+1"), "=1+1");
    }
};

const Suite<CsvTableTest> csvTableTest;

}  // namespace arenascope::testing

#include "csv_table_test.moc"
