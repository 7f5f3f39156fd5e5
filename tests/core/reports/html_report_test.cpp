#include "core/formats/origin.h"
#include "core/planning/search/plan_model.h"
#include "core/reports/text_report.h"
#include "core/workflows/open_plan.h"
#include "tests/support/browser.h"
#include "tests/support/sample_plans.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class HtmlReportTest : public QObject {
    Q_OBJECT

    std::optional<Browser> browser_;

    QString inBrowser(const std::string& html, const QString& script) {
        browser_->open(html);
        return browser_->evaluate(
            R"(const cells = column => [...document.querySelectorAll(`#buffers td:nth-child(${column})`)].map(cell => cell.textContent);)" +
            script);
    }

    /// It has about thirty buffers, and a table of remedies.
    static std::string trainingReport() {
        const ModelPtr model = sampleModel("chain.circle");
        const PlanPtr plan = planModel(model, {.runtime = {.name = Runtime::Ideal},
                                               .training = {.mode = Mode::Training},
                                               .budget = {.ram = 49152_B}});
        return textReport(*plan, "a.html", remediesToReport({model}, firmwareOf(plan)));
    }

private slots:
    void initTestCase() { browser_.emplace(); }
    void cleanupTestCase() { browser_.reset(); }

    void namesStayText() {
        const QString names = inBrowser(textReport(*planModel(oddlyNamedModel(), {}), "a.html"),
                                        "return [document.querySelectorAll('b').length, "
                                        "...[...table.rows.values()].map(row => row.title)].join('~');");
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
            canvas.dispatchEvent(new PointerEvent('pointermove', {...at, pointerType: 'mouse'}));
            const tip = byId('tip').firstChild.textContent;
            canvas.dispatchEvent(new WheelEvent('wheel', {...at, deltaY: -200, ctrlKey: true}));
            const zoomed = timeline.time.span < plan.steps.length;
            document.querySelectorAll('#buffers th button')[4].click();
            const smallest = cells(5)[0];
            byId('filter').value = 'ADD';
            byId('filter').dispatchEvent(new Event('input'));
            return [pixel[2] > pixel[0], tip, zoomed, smallest, cells(2)].join('|');)");
        QCOMPARE(seen, "true|conv1 (t3)|true|16|add2,add1");
    }

    void drawsTheTailAsATrackThatUnfolds() {
        const PlanPtr plan = samplePlan("int8.tflite", {.device = {.cpu = Cpu::CortexM4}});
        const QString seen = inBrowser(textReport(*plan, "a.html"), R"(
            const tail = timeline.tracks.at(-1), y = tail.top + 9, folded = tail.height;
            const alpha = timeline.pen.getImageData(timeline.canvas.clientWidth - 9, y, 1, 1).data[3];
            const frame = timeline.canvas.getBoundingClientRect();
            timeline.canvas.dispatchEvent(new MouseEvent('click', {clientX: frame.left + 20, clientY: frame.top + y}));
            return [alpha > 0, tail.height > 3 * folded, ...linesAt(400, y)].join('|');)");
        VERIFY_CONTAINS(seen, "true|true|tail: ");
        VERIFY_CONTAINS(seen, "per-channel");
    }

    void listsTheLedger() {
        const PlanPtr plan = samplePlan("shapes.circle", {.training = {.mode = Mode::Training}});
        VERIFY_CONTAINS(inBrowser(textReport(*plan, "a.html"), R"(
            byId('ledger').dispatchEvent(new Event('toggle'));
            return [...byId('ledger').querySelectorAll('tr')].map(row => [...row.cells].map(cell => cell.textContent)).join('|');)"),
                        "14 ∂conv2,release,conv2,uses 1 → 0,planNonConstTensors");
    }

    void fitsAPhoneAndFollowsTaps() {
        browser_->open(trainingReport(), 390);
        QCOMPARE(browser_->evaluate("return document.documentElement.scrollWidth;"), "390");
        browser_->tap(R"(
            const frame = timeline.canvas.getBoundingClientRect();
            const [x, y, width, height] = timeline.boxOf(plan.buffers.find(buffer => buffer.key === 't3'));
            return [frame.left + x + width / 2, frame.top + y + height / 2];)");
        VERIFY_CONTAINS(browser_->evaluate("return byId('details').textContent;"), "conv1 (t3)");
        browser_->tap(R"(
            const row = table.rows.get(plan.buffers.find(buffer => buffer.key === 't4'));
            row.scrollIntoView({block: 'center'});
            return [100, row.getBoundingClientRect().top + 8];)");
        QCOMPARE(browser_->evaluate("return timeline.selected.key;"), "t4");
    }

    void printsOnAFewPages() {
        browser_->open(trainingReport());
        QVERIFY(browser_->evaluate("return plan.buffers.length;").toInt() >= 30);
        const int pages = browser_->printedPages();
        QVERIFY2(pages >= 2 && pages <= 4, qPrintable(QString::number(pages)));
    }

    void worksFromTheKeyboard() {
        const PlanPtr plan = samplePlan("residual.circle", {.runtime = {.name = Runtime::Tflm}});
        browser_->open(textReport(*plan, "a.html"));
        for (int times = 0; times < 5; ++times) {
            browser_->press("+");
        }
        const QString peakInSight =
            "const share = timeline.time.shareOf(plan.peak + 0.5); return [timeline.time.span < 3, share > 0 "
            "&& share < 1];";
        QCOMPARE(browser_->evaluate(peakInSight), "true,true");
        browser_->press("f");
        QCOMPARE(browser_->evaluate(peakInSight), "false,true");
        browser_->evaluate("byId('buffers').tBodies[0].rows[0].focus();");
        browser_->press("ArrowDown");
        browser_->press("Enter");
        QCOMPARE(browser_->evaluate("return document.querySelector('.selected').sectionRowIndex;"), "1");
    }

    void filtersByStepAlsoAfterBack() {
        const PlanPtr plan = samplePlan("residual.circle", {.runtime = {.name = Runtime::Tflm}});
        QCOMPARE(inBrowser(textReport(*plan, "a.html"), R"(
            byId('filter').value = '2';
            dispatchEvent(new Event('pageshow'));
            await new Promise(done => setTimeout(done));
            return cells(1).sort();)"),
                 "t3,t6,t9");
    }

    void findsWhatOtherTablesNameAndPrintsEveryBuffer() {
        const PlanPtr plan = samplePlan("residual.circle", {.runtime = {.name = Runtime::Tflm}});
        QCOMPARE(inBrowser(textReport(*plan, "a.html"), R"(
            const found = text => { byId('filter').value = text; table.fill(); return cells(1).sort(); };
            const seen = [found('Step 2'), found('conv1 t3 (8.0 KiB),'), found('none'), byId('no-match').textContent.slice(0, 9)];
            table.shown = 5;
            seen.push(found('').length);
            dispatchEvent(new Event('beforeprint'));
            return [...seen, cells(1).length].join('|');)"),
                 "t3,t6,t9|t3||No buffer|5|14");
    }

    void keepsTheDetailsInSightAndLeadsToTheWaysToFit() {
        browser_->open(trainingReport());
        QCOMPARE(browser_->evaluate(R"(
            document.body.style.paddingTop = '300px';
            select(plan.buffers[1]);
            const seen = [byId('details').getBoundingClientRect().bottom <= innerHeight, timeline.canvas.style.touchAction];
            timeline.zoomOnFocus(2);
            document.querySelector('.badge').click();
            return [...seen, timeline.canvas.style.touchAction, Math.round(byId('remedies').getBoundingClientRect().top),
                    byId('remedies').querySelector('code').textContent.split(' ')[0]];)"),
                 "true,pan-y,none,0,arenascope");
    }

    void theBadgeLeadsToTheError() {
        const PlanPtr sound = samplePlan("residual.circle", {.runtime = {.name = Runtime::Tflm}});
        const PlanPtr broken =
            withBufferAt(*sound, bufferWithKey(*sound, "t6"), sound->offsets[bufferWithKey(*sound, "t3")]);
        QCOMPARE(inBrowser(textReport(*broken, "a.html"), R"(
            document.querySelector('.badge').click();
            return [['t3', 't6'].includes(timeline.selected.key), timeline.markedStep];)"),
                 "true,1");
    }

    void saysWhatItWasMadeFrom() {
        const PlanPtr plan = samplePlan("int8.tflite", {.device = {.cpu = Cpu::CortexM4}});
        for (const char* name : {"a.html", "a.md", "a.txt", "a.h", "a.layers.html"}) {
            const QString report = QString::fromStdString(textReport(*plan, name));
            VERIFY_CONTAINS(report, "Made by arenascope 0.");
            VERIFY_CONTAINS(report, QString::fromStdString(originOf(plan->schedule).sha256));
            VERIFY_CONTAINS(report, "arenascope plan int8.tflite --cpu cortex-m4 --runtime tflm");
        }
    }

    void listsRemediesOnlyWithTheModel() {
        const ModelPtr model = sampleModel("branching.circle");
        const PlanPtr plan =
            planModel(model, {.runtime = {.name = Runtime::Tflm}, .budget = {.ram = 65536_B}});
        VERIFY_CONTAINS(
            QString::fromStdString(textReport(*plan, "a.html", remediesToReport({model}, firmwareOf(plan)))),
            "<h2>Ways to fit</h2>");
        QVERIFY(textReport(*plan, "a.html").find("Ways to fit") == std::string::npos);
    }

    void onlyAReportThatListsRemediesSearchesForThem() {
        const ModelPtr model = sampleModel("branching.circle");
        const PlanPtr plan = planModel(model, {});
        const LazyRemedies remedies = remediesToReport({model}, firmwareOf(plan));
        textReport(*plan, "a.md", remedies);
        QCOMPARE(remedies.wait_for(std::chrono::seconds(0)), std::future_status::deferred);
        textReport(*plan, "a.html", remedies);
        QCOMPARE(remedies.wait_for(std::chrono::seconds(0)), std::future_status::ready);
        QVERIFY2(!remedies.get().given, "no budget is missed, so nothing is searched");
    }
};

const Suite<HtmlReportTest> htmlReportTest;

}  // namespace arenascope::testing

#include "html_report_test.moc"
