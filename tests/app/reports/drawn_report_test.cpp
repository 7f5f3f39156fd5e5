#include "app/reports/drawn_report.h"

#include <QImage>
#include <QXmlStreamReader>

#include "core/formats/buffer_csv.h"
#include "core/planning/placement.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class DrawnReportTest : public QObject {
    Q_OBJECT

    static PlanPtr oddlyNamedPlan() {
        return placeSchedule(
            BufferCsv("id,lower,upper,size\n</text><b>,0,2,2048\na&b,1,3,1024\n", "<odd>&.csv").schedule());
    }

private slots:
    void keepsNamesAsTextInSvg() {
        QXmlStreamReader reader(QByteArray::fromStdString(drawnReport(*oddlyNamedPlan(), ".svg")));
        QStringList texts;
        while (!reader.atEnd()) {
            if (reader.readNext() == QXmlStreamReader::Characters) {
                texts << reader.text().toString();
            }
        }
        QVERIFY2(!reader.hasError(), qPrintable(reader.errorString()));
        for (const char* text : {"</text><b>", "a&b", "3,072"}) {
            QVERIFY2(texts.contains(text), text);
        }
    }

    void givesTheSameBytesEachTime() {
        for (const char* extension : {".svg", ".png"}) {
            QVERIFY(drawnReport(*oddlyNamedPlan(), extension) == drawnReport(*oddlyNamedPlan(), extension));
        }
    }

    void writesPngAndPdfAndNothingElse() {
        QCOMPARE(QImage::fromData(QByteArray::fromStdString(drawnReport(*oddlyNamedPlan(), ".png"))).width(),
                 2560);
        QVERIFY(drawnReport(*oddlyNamedPlan(), ".pdf").starts_with("%PDF"));
        VERIFY_CONTAINS(errorOf([] { drawnReport(*oddlyNamedPlan(), ".gif"); }), ".gif");
    }
};

const Suite<DrawnReportTest> drawnReportTest;

}  // namespace arenascope::testing

#include "drawn_report_test.moc"
