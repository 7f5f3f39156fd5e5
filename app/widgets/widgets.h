#pragma once

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <functional>

namespace arenascope {

/// Picks one of the variants in style_sheet.cpp, such as "muted", "title", "card" or "link".
void setLook(QWidget* widget, const char* look);

/// Shows its text as it is, never as markup.
QLabel* plainLabel(const QString& text = {}, const char* look = "");

/// A plain label that wraps, and whose text can be copied.
QLabel* paragraph(const QString& text = {}, const char* look = "");

QPushButton* makeButton(const QString& text, const char* look, const std::function<void()>& onClick);

/// A link whose text holds a name from a model. It is shortened to leave room beside it in the side panel.
QPushButton* nameLink(const QString& text, const std::function<void()>& onClick);

/// Layouts without margins. A null widget stands for stretch.
QHBoxLayout* rowOf(std::initializer_list<QWidget*> widgets, int spacing = 8);
QVBoxLayout* columnOf(std::initializer_list<QWidget*> widgets, int spacing = 8);

/// A bare widget around the layout.
QWidget* holderOf(QLayout* layout);

/// Removes and deletes the layout's widgets.
void clearLayout(QLayout* layout);

/// A combo box with the theme's arrow, and as wide as its current text.
class Chooser : public QComboBox {
public:
    explicit Chooser(const QString& accessibleName);

    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override { return sizeHint(); }
    void showPopup() override;

protected:
    void paintEvent(QPaintEvent* event) override;
};

/// A part of the side panel, under a rule and a small heading.
class Section : public QFrame {
public:
    explicit Section(const QString& heading = {});

    void setHeading(const QString& heading);
    void addToHeading(QWidget* widget) { headingRow_->addWidget(widget); }
    [[nodiscard]] QVBoxLayout& body() const { return *body_; }

private:
    QLabel* heading_;
    QHBoxLayout* headingRow_;
    QVBoxLayout* body_;
};

}  // namespace arenascope
