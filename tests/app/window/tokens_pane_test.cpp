#include <QLineEdit>

#include "core/workflows/language_model.h"
#include "tests/app/window/window_driver.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class TokensPaneTest : public QObject {
    Q_OBJECT

private slots:
    void aPromptIsReadAndContinuedAsOnTheCommandLine() {
        WindowDriver user("prefill.circle");
        user.clickTab("Tokens");
        VERIFY_CONTAINS(user.shownText(), "Prefill of 32 tokens");
        auto& prompt = user.find<QLineEdit>("Prompt");
        prompt.setText("1,5,9");
        QTest::keyClick(&prompt, Qt::Key_Return);
        user.window.settle();
        user.clickButton("Next token");
        const std::vector<std::int32_t> tokens =
            generateTokens(user.document().plan(), {.prompt = {1, 5, 9}, .newTokens = 2}).tokens;
        const QString expected = QString("1 5 9 %1. This run takes token %2.").arg(tokens[0]).arg(tokens[1]);
        VERIFY_CONTAINS(user.shownText(), "holds 4 of 128 tokens: " + expected);
    }

    void theContextIsAControlAndTheCacheCanBeClicked() {
        WindowDriver user("decoder.circle");
        user.choose("Context", "32 tokens");
        const std::vector<BufferId>& cache =
            std::ranges::find(user.plan().outside, "key-value-cache", &OutsidePart::name)->buffers;
        QCOMPARE(user.plan().schedule.buffers[cache.back()].size, 4096_B);
        user.clickBuffer(cache.back());
        QCOMPARE(user.selection().buffer(), cache.back());
        user.clickTab("Tokens");
        user.clickButton("16 more");
        user.clickButton("16 more");
        VERIFY_CONTAINS(user.shownText(), "holds 31 of 32 tokens");
    }
};

const Suite<TokensPaneTest> tokensPaneTest;

}  // namespace arenascope::testing

#include "tokens_pane_test.moc"
