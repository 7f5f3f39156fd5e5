#include <QProcess>
#include <QTemporaryDir>
#include <QUrl>
#include <unistd.h>

#include "core/planning/search/plan_model.h"
#include "core/reports/text_report.h"
#include "tests/support/sample_plans.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class HtmlReportTest : public QObject {
    Q_OBJECT

    /// Opens the page in Chromium, and gives the value of `script`'s last expression, or the page's first
    /// error.
    static QString inBrowser(const std::string& html, const std::string& script) {
        const QTemporaryDir folder;
        const std::string probe = R"(<script>
            let failure;
            onerror = message => { failure ??= message; };
            onload = () => {
                const cells = column => [...document.querySelectorAll(`#buffers td:nth-child(${column})`)].map(cell => cell.textContent);
                let result;
                try { result = (() => {)" +
                                  script + R"(})(); } catch (error) { failure ??= error; }
                document.title = `probe:${encodeURIComponent(failure ?? result)}`;
            };</script>)";
        const std::size_t head = html.find("</head>");
        writeFile(folder.filePath("report.html").toStdString(),
                  html.substr(0, head) + probe + html.substr(head));
        QStringList arguments{"--headless",
                              "--disable-gpu",
                              "--disable-background-networking",
                              "--host-resolver-rules=MAP * ~NOTFOUND",
                              "--window-size=1200,900",
                              "--user-data-dir=" + folder.filePath("profile"),
                              "--dump-dom",
                              "file://" + folder.filePath("report.html")};
        if (geteuid() == 0) {
            arguments.prepend("--no-sandbox");  // Chromium does not start as root without it.
        }
        QProcess browser;
        browser.start("chromium", arguments);
        if (!browser.waitForFinished(120'000)) {
            return "chromium: " + browser.errorString();
        }
        if (browser.exitStatus() != QProcess::NormalExit || browser.exitCode() != 0) {
            return "chromium: " + QString::fromUtf8(browser.readAllStandardError());
        }
        const QString page = QString::fromUtf8(browser.readAllStandardOutput());
        return QUrl::fromPercentEncoding(page.section("<title>probe:", 1).section("</title>", 0, 0).toUtf8());
    }

private slots:
    void namesStayText() {
        const QString names =
            inBrowser(textReport(*planModel(oddlyNamedModel(), {}), "a.html"),
                      "return [document.querySelectorAll('b').length, ...cells(2)].join('~');");
        QVERIFY2(names.startsWith("0~"), qPrintable(names));
        for (const char* name : {"</script><b>", "=1+1", "<!-- @all", "größe {0}"}) {
            VERIFY_CONTAINS(names, QString::fromUtf8(name));
        }
    }

    void drawsHoversZoomsSortsAndFilters() {
        const PlanPtr plan = samplePlan("residual.circle", {.runtime = {.name = Runtime::Tflm}});
        const QString seen = inBrowser(textReport(*plan, "a.html"), R"(
            const {canvas} = timeline, frame = canvas.getBoundingClientRect();
            const [x, y, , height] = timeline.boxOf(plan.buffers.find(buffer => buffer.key === 't3'));
            const at = {clientX: frame.left + x + 40, clientY: frame.top + y + height / 4};
            const pixel = timeline.pen.getImageData(x + 40, y + height / 4, 1, 1).data;
            canvas.dispatchEvent(new PointerEvent('pointermove', at));
            const tip = byId('tip').firstChild.textContent;
            canvas.dispatchEvent(new WheelEvent('wheel', {...at, deltaY: -200, ctrlKey: true}));
            const zoomed = timeline.time.span < plan.steps.length;
            document.querySelectorAll('#buffers th button')[4].click();
            const smallest = cells(5)[0];
            byId('filter').value = 'ADD';
            byId('filter').dispatchEvent(new Event('input'));
            return [pixel[2] > pixel[0], tip, zoomed, smallest, cells(2)].join('|');)");
        QCOMPARE(seen, "true|t3 conv1|true|16|add2,add1");
    }

    void drawsTheTailOnTopOfTheHead() {
        const PlanPtr plan = samplePlan("int8.tflite", {.device = {.cpu = Cpu::CortexM4}});
        const QString seen = inBrowser(textReport(*plan, "a.html"), R"(
            const tail = timeline.parts.at(-1), y = timeline.y(tail.base + tail.bytes / 2);
            const alpha = timeline.pen.getImageData(timeline.canvas.clientWidth - 9, y, 1, 1).data[3];
            return [alpha > 0, tail.base + tail.bytes, ...detailsAt(400, y)].join('|');)");
        VERIFY_CONTAINS(seen, QString("true|%1|tail: ").arg(plan->requiredBytes.value));
        VERIFY_CONTAINS(seen, "per-channel");
    }

    void listsRemediesOnlyWithTheModel() {
        const ModelPtr model = sampleModel("branching.circle");
        const PlanPtr plan =
            planModel(model, {.runtime = {.name = Runtime::Tflm}, .budget = {.ram = 65536_B}});
        VERIFY_CONTAINS(QString::fromStdString(textReport(*plan, "a.html", model)), "<h2>Ways to fit</h2>");
        QVERIFY(textReport(*plan, "a.html").find("Ways to fit") == std::string::npos);
    }
};

const Suite<HtmlReportTest> htmlReportTest;

}  // namespace arenascope::testing

#include "html_report_test.moc"
