#include "app/views/charts/trade_off_chart.h"
#include "app/views/role_colors.h"
#include "core/ir/tile_names.h"
#include "core/model_file/building/model_builder.h"
#include "tests/app/window/window_driver.h"

namespace arenascope::testing {

class TilingPaneTest : public QObject {
    Q_OBJECT

    /// Its wide middle layer is far larger than its input and its output.
    static void openBottleneck(WindowDriver& user) {
        ModelBuilder builder;
        TensorIndex flow = builder.input({1, 24, 24, 2});
        for (const std::int32_t channels : {16, 2}) {
            const Shape shape{channels, 3, 3, builder[flow].shape.back()};
            const std::vector weights(static_cast<std::size_t>(elementCount(shape)), 0.01F);
            const std::vector biases(static_cast<std::size_t>(channels), 0.1F);
            flow = builder.apply(OpCode::CONV_2D,
                                 {flow, builder.floats(shape, weights), builder.floats({channels}, biases)},
                                 {.present = true});
            builder[flow].name = fmt::format("conv{}", channels);
        }
        builder.output(flow);
        user.openContent("wide.circle", builder.serialize(),
                         {.runtime = {.name = Runtime::Tflm}, .device = {.cpu = Cpu::CortexM4}});
        user.clickButton("Choose a tiling");
    }

private slots:
    void aPickedPointBecomesThePlan() {
        WindowDriver user;
        openBottleneck(user);
        const Bytes before = user.plan().requiredBytes;
        auto& chart = user.find<TradeOffChart>("Arena against extra work");
        const std::size_t smallest = chart.picked();
        QVERIFY(smallest > 0);
        QTest::mouseClick(&chart, Qt::LeftButton, {}, chart.placeOf(0).toPoint());
        VERIFY_CONTAINS(user.shownText(), "Not tiled");
        QTest::mouseClick(&chart, Qt::LeftButton, {}, chart.placeOf(smallest).toPoint());
        const QString offer = user.shownText();
        user.clickButton("Use this model");
        QCOMPARE(user.window.error(), "");
        QVERIFY(user.plan().requiredBytes < before * 2 / 3);
        VERIFY_CONTAINS(offer, QString::fromStdString(groupedDigits(user.plan().requiredBytes.value)));
        QVERIFY(chart.picked() > 0);
        VERIFY_CONTAINS(user.shownText(), "read back and run");

        user.clickTab("Arena");
        const auto& buffers = user.plan().schedule.buffers;
        const auto strip = std::ranges::find_if(buffers, [](const Buffer& buffer) {
            const auto part = parseTileName(buffer.name);
            return part && part->layer == "conv16" && buffer.arena.valid();
        });
        QVERIFY(strip != buffers.end());
        const BufferId id(strip - buffers.begin());
        QVERIFY(colorOf(user.document().scene()->blockOf(id, {})) != colorOf(Role::Activation));
        user.selection().select(id);
        VERIFY_CONTAINS(user.shownText(),
                        QRegularExpression(R"((^|\n)(rows|channels) \d+ to \d+.* of conv16\n)"));
    }

    void aStoppedSearchSaysSo() {
        WindowDriver user("int8.tflite");
        user.window.workspace().revealView("tiling");
        user.clickButton("Stop");
        VERIFY_CONTAINS(user.find<QLabel>("State of the search").text(), "stopped");
    }

    void asksBeforeAnUnsavedModelIsDropped() {
        WindowDriver user;
        openBottleneck(user);
        user.clickButton("Use this model");
        user.withAnswer(QMessageBox::Cancel, [&] { user.window.close(); });
        QVERIFY(user.window.isVisible() && user.document().hasUnsavedRewrite());
        user.withAnswer(QMessageBox::Discard, [&] { user.drop(user.document().path()); });
        QVERIFY(!user.document().rewritten());
        QVERIFY(!user.document().verification().ran);
    }
};

const Suite<TilingPaneTest> tilingPaneTest;

}  // namespace arenascope::testing

#include "tiling_pane_test.moc"
