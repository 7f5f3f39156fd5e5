#pragma once

#include <QColor>
#include <QFont>

namespace arenascope {

/// Every colour that the window and the drawn reports use.
struct Theme {
    bool dark = false;
    double scale = 1;  ///< Of the whole interface, for a projector.

    QColor page;
    QColor bar;  ///< Tool bars and table headers.
    QColor rule;
    QColor text;
    QColor muted;
    QColor accent;
    QColor good;
    QColor warning;
    QColor bad;

    /// `color` laid over the page with the given opacity.
    [[nodiscard]] QColor tint(const QColor& color, double opacity) const;
};

constexpr double smallestScale = 0.75;
constexpr double largestScale = 2;

Theme lightTheme();
Theme darkTheme();

QColor blend(const QColor& over, const QColor& under, double opacity);

/// Black or white, whichever reads better on `background`.
QColor inkOn(const QColor& background);

QFont fontOf(int pixels, QFont::Weight weight = QFont::Normal);

/// The window's theme. Light until another is applied.
const Theme& currentTheme();

/// Restyles and repaints every widget of the application.
void applyTheme(const Theme& theme);

}  // namespace arenascope
