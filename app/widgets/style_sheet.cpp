#include "app/widgets/style_sheet.h"

#include "app/widgets/text.h"

namespace arenascope {
namespace {

constexpr const char* styleRules = R"(
QWidget { font-size: 13px; }
QMenuBar, QStatusBar, QToolBar { background: @bar; border: none; }
QMenuBar { padding: 3px 6px 0 6px; }
QMenuBar::item { padding: 5px 10px; border-radius: 5px; }
QMenuBar::item:selected, QMenu::item:selected { background: @chosen; color: @text; }
QMenu { background: @page; border: 1px solid @rule; padding: 5px; }
QMenu::item { padding: 5px 24px 5px 12px; border-radius: 4px; }
QMenu::separator { height: 1px; background: @rule; margin: 5px 6px; }
QToolBar { border-bottom: 1px solid @rule; padding: 0 10px 4px 10px; spacing: 5px; }
QStatusBar::item { border: none; }
QStatusBar QLabel { color: @muted; font-size: 12px; padding: 0 10px; }
QToolTip { background: @page; color: @text; border: 1px solid @edge; padding: 5px; }
QSplitter::handle { background: @rule; }
QScrollArea, QAbstractItemView, QTextBrowser, QTabWidget::pane { border: none; }
QTabWidget::pane { border-top: 1px solid @rule; }
QTabWidget::tab-bar { left: 13px; }
QTabBar::tab { color: @muted; font-size: 14px; font-weight: 500; padding: 8px 1px 7px 1px; margin: 0 11px;
               border-bottom: 2px solid transparent; }
QTabBar::tab:hover { color: @text; }
QTabBar::tab:selected { color: @accent; border-bottom-color: @accent; }
QTabBar::tab:disabled { color: @edge; }
QComboBox[look], QLineEdit, QAbstractSpinBox, QPushButton, QToolButton {
    background: @page; border: 1px solid @edge; border-radius: 6px; padding: 5px 9px; }
QComboBox[look]:focus, QLineEdit:focus, QAbstractSpinBox:focus, QPushButton:focus, QToolButton:focus {
    border-color: @accent; }
QPushButton:hover, QToolButton:hover, QToolButton:checked { background: @chosen; }
QComboBox[look] { padding-right: 4px; combobox-popup: 0; }
QComboBox[look]::drop-down { border: none; width: 18px; }
QComboBox QAbstractItemView { border: 1px solid @edge; outline: none; selection-background-color: @chosen;
                              selection-color: @text; }
QComboBox QAbstractItemView::item { padding: 4px 6px; }
QLineEdit QToolButton { border: none; background: none; padding: 0; }
QFileDialog QToolButton { padding: 2px; }
QCheckBox::indicator:unchecked, QTableView::indicator:unchecked {
    width: 12px; height: 12px; border: 1px solid @muted; border-radius: 2px; }
QHeaderView::section { background: @bar; color: @muted; font-size: 12px; font-weight: 600; border: none;
                       padding: 4px 10px; }
QHeaderView::section:first { padding-left: 24px; }
QTableView { outline: none; selection-background-color: @chosen; selection-color: @text; }
QTableView::item { padding: 0 7px; border: none; }
QTableView::item:selected { background: @chosen; color: @text; }
QScrollBar { background: transparent; border: none; }
QScrollBar:vertical { width: 10px; }
QScrollBar:horizontal { height: 10px; }
QScrollBar::handle { background: @edge; border-radius: 3px; margin: 2px; min-height: 24px; min-width: 24px; }
QScrollBar::handle:vertical { min-width: 0; }
QScrollBar::handle:horizontal { min-height: 0; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
QSlider::groove:horizontal { background: @edge; border-radius: 2px; height: 4px; }
QSlider::handle:horizontal { background: @accent; border-radius: 7px; width: 14px; margin: -5px 0; }
QSlider::handle:horizontal:focus { background: @text; }
QProgressBar { background: @rule; border: none; border-radius: 3px; max-height: 6px; max-width: 140px; }
QProgressBar::chunk { background: @accent; border-radius: 3px; }
[look=muted] { color: @muted; }
[look=small] { color: @muted; font-size: 12px; }
[look=facts] { font-size: 12px; }
[look=strong] { font-weight: 600; }
[look=title] { font-size: 19px; font-weight: 700; }
[look=display] { font-size: 30px; font-weight: 700; }
[look=heading] { color: @muted; font-size: 11px; font-weight: 700; }
[look=good] { color: @good; font-weight: 600; }
[look=bad] { color: @bad; font-weight: 600; }
[look=warning] { color: @warning; font-weight: 600; }
[look=badText] { color: @bad; font-size: 12px; }
[look=warningText] { color: @warning; font-size: 12px; }
QLineEdit[look=slim] { padding: 3px 8px; font-size: 12px; }
[look=section] { border-top: 1px solid @rule; }
[look=card] { background: @page; border: 1px solid @rule; border-radius: 8px; }
QPushButton[look=card]:hover, QPushButton[look=card]:focus { border-color: @accent; }
[look=goodPill] { background: @goodTint; border-radius: 15px; min-height: 32px; }
[look=badPill] { background: @badTint; border-radius: 15px; min-height: 32px; }
[look=warningPill] { background: @warningTint; border-radius: 15px; min-height: 32px; }
[look=banner] { background: @badTint; }
QPushButton[look=link] { text-align: left; color: @accent; font-weight: 600; background: none; border-color: transparent;
                         padding: 1px 3px; }
QPushButton[look=link]:hover { text-decoration: underline; }
QPushButton[look=link]:focus { border-color: @accent; }
QPushButton[look=link]:disabled { color: @muted; }
QComboBox[look=link] { color: @muted; font-size: 12px; border-color: transparent; padding: 1px 3px; }
QComboBox[look=link]:focus { border-color: @accent; }
QPushButton[look=primary], QToolButton[look=primary] { background: @accent; color: @page; font-weight: 600;
                                                       border-color: @accent; }
QPushButton[look=primary]:disabled, QToolButton[look=primary]:disabled {
    background: @rule; border-color: @rule; color: @muted; }
)";

}  // namespace

QString styleSheetOf(const Theme& theme) {
    const double faint = theme.dark ? 0.2 : 0.11;
    const std::map<QString, QColor> colors{
        {"page", theme.page},       {"bar", theme.bar},
        {"rule", theme.rule},       {"edge", theme.tint(theme.muted, 0.32)},
        {"text", theme.text},       {"muted", theme.muted},
        {"accent", theme.accent},   {"chosen", theme.tint(theme.accent, faint + 0.02)},
        {"good", theme.good},       {"goodTint", theme.tint(theme.good, faint)},
        {"bad", theme.bad},         {"badTint", theme.tint(theme.bad, faint)},
        {"warning", theme.warning}, {"warningTint", theme.tint(theme.warning, faint)}};
    return replaceMatches(
        styleRules, QRegularExpression(R"(@(\w+)|(\d+)px)"), [&](const QRegularExpressionMatch& match) {
            return match.hasCaptured(1)
                       ? colors.at(match.captured(1)).name()
                       : QString("%1px").arg(qRound(match.captured(2).toInt() * theme.scale));
        });
}

}  // namespace arenascope
