#include "app/widgets/theme.h"

#include <QApplication>
#include <QPalette>

#include "app/widgets/style_sheet.h"
#include "app/widgets/theme_events.h"

namespace arenascope {
namespace {

Theme& appliedTheme() {
    static Theme theme = lightTheme();
    return theme;
}

QPalette paletteOf(const Theme& theme) {
    QPalette palette(theme.bar, theme.page);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText,
                            QPalette::HighlightedText, QPalette::ToolTipText}) {
        palette.setColor(role, theme.text);
        palette.setColor(QPalette::Disabled, role, theme.tint(theme.muted, 0.6));
    }
    palette.setColor(QPalette::Base, theme.page);
    palette.setColor(QPalette::AlternateBase, theme.bar);
    palette.setColor(QPalette::ToolTipBase, theme.page);
    palette.setColor(QPalette::Highlight, theme.tint(theme.accent, theme.dark ? 0.28 : 0.14));
    palette.setColor(QPalette::PlaceholderText, theme.muted);
    palette.setColor(QPalette::Link, theme.accent);
    return palette;
}

}  // namespace

QColor Theme::tint(const QColor& color, double opacity) const {
    return blend(color, page, opacity);
}

QColor blend(const QColor& over, const QColor& under, double opacity) {
    const auto mix = [opacity](int top, int bottom) { return qRound(bottom + (top - bottom) * opacity); };
    return {mix(over.red(), under.red()), mix(over.green(), under.green()), mix(over.blue(), under.blue())};
}

Theme lightTheme() {
    return {.page = 0xffffff,
            .bar = 0xf5f6f8,
            .rule = 0xe1e4ea,
            .text = 0x1d2330,
            .muted = 0x667085,
            .accent = 0x2458b8,
            .good = 0x12794f,
            .warning = 0x9a6200,
            .bad = 0xb8261c};
}

Theme darkTheme() {
    return {.dark = true,
            .page = 0x161a21,
            .bar = 0x1e232c,
            .rule = 0x303744,
            .text = 0xe6e9ef,
            .muted = 0x98a2b3,
            .accent = 0x7db0ff,
            .good = 0x52cc9a,
            .warning = 0xf0b955,
            .bad = 0xff7b70};
}

QColor inkOn(const QColor& background) {
    return qGray(background.rgb()) > 150 ? QColor(0x1d2330) : QColor(Qt::white);
}

QFont fontOf(int pixels, QFont::Weight weight) {
    QFont font("Inter");
    // Shaping is slow, and would turn the x of 0x1000 into a multiplication sign. Scripts that need it still
    // get it.
    font.setStyleHint(QFont::SansSerif,
                      QFont::StyleStrategy(QFont::NoSubpixelAntialias | QFont::PreferNoShaping));
    font.setHintingPreference(QFont::PreferVerticalHinting);
    font.setPixelSize(pixels);
    font.setWeight(weight);
    return font;
}

const Theme& currentTheme() {
    return appliedTheme();
}

void applyTheme(const Theme& theme) {
    appliedTheme() = theme;
    QApplication::setPalette(paletteOf(theme));
    QApplication::setFont(fontOf(qRound(13 * theme.scale)));
    qApp->setStyleSheet(styleSheetOf(theme));
    emit themeEvents().applied();
}

}  // namespace arenascope
