#pragma once

#include <QTabWidget>

class QBoxLayout;
class QScrollArea;
class QSettings;
class QSplitter;

namespace arenascope {

enum class Concealed : std::int8_t { Nothing, Figures, FiguresAndTables };

/// Lays out what the window shows of a plan: a header, tabs, tables under them, and panels at the side.
class Workspace : public QWidget {
public:
    Workspace();

    [[nodiscard]] QTabWidget& tabs() const { return *tabs_; }
    [[nodiscard]] QTabWidget& tables() const { return *tables_; }
    void setHeader(QWidget* header);
    /// At the end of the side column. A Section gives the usual look.
    void addPanel(QWidget* panel);
    /// Above the panels, and never concealed.
    void addGuide(QWidget* guide);

    /// Hides what would give away the answer to a lesson's question. The figures are the header, the panels,
    /// and the timelines' marks of the peak and the lower bound.
    void conceal(Concealed what);

    /// These give the tabs more room, or take it back.
    void toggleTables();
    void toggleSide();

    /// Brings a tab, a table or a panel into sight.
    void reveal(QWidget* widget);
    /// The same for a tab or a table, by the first word of its title.
    void revealView(const std::string& name);

    void saveSizes(QSettings& settings) const;
    void restoreSizes(const QSettings& settings);

private:
    QTabWidget* tabs_;
    QTabWidget* tables_;
    QSplitter* rows_;
    QBoxLayout* mainColumn_;
    QWidget* header_ = nullptr;
    QWidget* panels_;
    QBoxLayout* sideColumn_;
    QScrollArea* side_;
    QSplitter* columns_;
};

}  // namespace arenascope
