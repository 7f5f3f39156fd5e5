#include "app/widgets/theme.h"

#include <QVector3D>

#include "app/document/wording.h"
#include "app/views/role_colors.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class ThemeTest : public QObject {
    Q_OBJECT

    static QVector3D lightOf(const QColor& color) {
        const auto linear = [](float value) { return std::pow(value, 2.2F); };
        return {linear(color.redF()), linear(color.greenF()), linear(color.blueF())};
    }

    /// Viénot's model of red-green blindness: red and green both become one mix of the two.
    static QVector3D seenBy(const QColor& color, float redShare) {
        const QVector3D light = lightOf(color);
        const float mixed = std::pow(redShare * light.x() + (1 - redShare) * light.y(), 1 / 2.2F);
        return QVector3D(mixed, mixed, color.blueF()) * 255;
    }

    static float contrastOf(const QColor& one, const QColor& other) {
        const auto luminance = [](const QColor& color) {
            return QVector3D::dotProduct(lightOf(color), {0.2126F, 0.7152F, 0.0722F}) + 0.05F;
        };
        return std::max(luminance(one) / luminance(other), luminance(other) / luminance(one));
    }

private slots:
    void keepsRolesApartForRedGreenBlindPeople() {
        const auto names = namesOf(Role{});
        for (const float redShare : {0.11F, 0.29F}) {
            for (std::size_t one = 0; one < names.size(); ++one) {
                for (std::size_t other = 0; other < one; ++other) {
                    const auto seen = [&](std::size_t role) {
                        return seenBy(colorOf(static_cast<Role>(role)), redShare);
                    };
                    QVERIFY2(seen(one).distanceToPoint(seen(other)) > 40,
                             qPrintable(qText(names[one]) + " and " + qText(names[other])));
                }
            }
        }
    }

    void hasReadableText() {
        for (const Theme& theme : {lightTheme(), darkTheme()}) {
            for (const QColor& ink :
                 {theme.text, theme.muted, theme.accent, theme.good, theme.warning, theme.bad}) {
                QVERIFY2(std::min(contrastOf(ink, theme.page), contrastOf(ink, theme.bar)) >= 4.5F,
                         qPrintable(ink.name()));
            }
        }
    }

    void dropsOnlyNeedlessDecimals() {
        QCOMPARE(shortSizeText(Bytes(8 << 20)), "8 MiB");
        QCOMPARE(shortSizeText(Bytes(8'430'000)), "8.04 MiB");
        QCOMPARE(shortSizeText(Bytes(80 << 10)), "80 KiB");
    }

    void givesAnAxisOneUnit() {
        QCOMPARE(tickText(0_B, 512_B), "0 KiB");
        QCOMPARE(tickText(1536_B, 512_B), "1.5 KiB");
        QCOMPARE(tickText(Bytes(2 << 20), Bytes(256 << 10)), "2,048 KiB");
        QCOMPARE(tickText(2048_B, 64_B), "2,048 B");
    }

    void keepsWeightsVisibleInBothThemes() {
        for (const Theme& theme : {lightTheme(), darkTheme()}) {
            QVERIFY(contrastOf(colorOf(Role::Weight), theme.page) >= 3);
        }
    }

    void keepsMarkupOutOfToolTips() {
        QCOMPARE(escapedLines({"<i>", "a & b"}), "<qt><b>&lt;i&gt;</b><br>a &amp; b</qt>");
    }
};

const Suite<ThemeTest> themeTest;

}  // namespace arenascope::testing

#include "theme_test.moc"
