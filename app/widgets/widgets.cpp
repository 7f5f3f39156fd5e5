#include "app/widgets/widgets.h"

#include <QAbstractItemView>
#include <QPainter>
#include <QStyledItemDelegate>

#include "app/widgets/text.h"
#include "app/widgets/theme.h"

namespace arenascope {
namespace {

template <typename Layout>
Layout* boxOf(std::initializer_list<QWidget*> widgets, int spacing) {
    auto* layout = new Layout;
    layout->setContentsMargins({});
    layout->setSpacing(spacing);
    for (QWidget* widget : widgets) {
        if (widget == nullptr) {
            layout->addStretch(1);
        } else {
            layout->addWidget(widget);
        }
    }
    return layout;
}

}  // namespace

void setLook(QWidget* widget, const char* look) {
    widget->setProperty("look", look);
    if (widget->testAttribute(Qt::WA_WState_Polished)) {
        widget->style()->unpolish(widget);
        widget->style()->polish(widget);
    }
}

QLabel* plainLabel(const QString& text, const char* look) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    setLook(label, look);
    return label;
}

QLabel* paragraph(const QString& text, const char* look) {
    QLabel* label = plainLabel(text, look);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setFocusPolicy(Qt::NoFocus);
    label->setMinimumWidth(1);  // A long name without spaces must not widen the panel.
    return label;
}

QPushButton* makeButton(const QString& text, const char* look, const std::function<void()>& onClick) {
    auto* button = new QPushButton(text);
    button->setCursor(Qt::PointingHandCursor);
    button->setFocusPolicy(Qt::TabFocus);
    setLook(button, look);
    QObject::connect(button, &QPushButton::clicked, button, onClick);
    return button;
}

QPushButton* nameLink(const QString& text, const std::function<void()>& onClick) {
    constexpr int widest = 186;
    const QString shown = QFontMetrics(fontOf(13, QFont::DemiBold)).elidedText(text, Qt::ElideMiddle, widest);
    QPushButton* link = makeButton(QString(shown).replace('&', "&&"), "link", onClick);
    link->setAccessibleName(text);
    link->setToolTip(shown == text ? QString() : escapedLines({text}));
    link->setMinimumWidth(1);
    return link;
}

QHBoxLayout* rowOf(std::initializer_list<QWidget*> widgets, int spacing) {
    return boxOf<QHBoxLayout>(widgets, spacing);
}

QVBoxLayout* columnOf(std::initializer_list<QWidget*> widgets, int spacing) {
    return boxOf<QVBoxLayout>(widgets, spacing);
}

QWidget* holderOf(QLayout* layout) {
    auto* holder = new QWidget;
    holder->setLayout(layout);
    return holder;
}

void clearLayout(QLayout* layout) {
    while (const std::unique_ptr<QLayoutItem> item{layout->takeAt(0)}) {
        if (QWidget* widget = item->widget()) {
            widget->hide();
            widget->deleteLater();  // One of its own signals may be running.
        }
    }
}

Chooser::Chooser(const QString& accessibleName) {
    setAccessibleName(accessibleName);
    setItemDelegate(new QStyledItemDelegate(this));
    setMaxVisibleItems(24);
    setLook(this, "chooser");
    connect(this, &QComboBox::currentIndexChanged, this, &QWidget::updateGeometry);
}

QSize Chooser::sizeHint() const {
    const QString shown = currentText().isEmpty() ? placeholderText() : currentText();
    // A field that takes any text keeps its width while the user types.
    const int text = isEditable() && completer() == nullptr
                         ? fontMetrics().horizontalAdvance("8888.8 KiB")
                         : fontMetrics().horizontalAdvance(
                               isEditable() && currentIndex() >= 0 ? itemText(currentIndex()) : shown) +
                               (isEditable() ? 8 : 0);
    return {text + qRound(38 * currentTheme().scale), QComboBox::sizeHint().height()};
}

void Chooser::showPopup() {
    view()->setMinimumWidth(view()->sizeHintForColumn(0) + 28);
    view()->setVerticalScrollBarPolicy(count() > maxVisibleItems() ? Qt::ScrollBarAlwaysOn
                                                                   : Qt::ScrollBarAsNeeded);
    QComboBox::showPopup();
}

void Chooser::paintEvent(QPaintEvent* event) {
    QComboBox::paintEvent(event);
    const Theme& theme = currentTheme();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(width() - 13 * theme.scale, height() / 2.0);
    painter.scale(theme.scale, theme.scale);
    painter.setPen(Qt::NoPen);
    painter.setBrush(isEnabled() ? theme.muted : theme.rule);
    painter.drawPolygon(QPolygonF({{-3.5, -2}, {3.5, -2}, {0, 3}}));
}

Section::Section(const QString& heading)
    : heading_(plainLabel({}, "heading")), headingRow_(rowOf({heading_, nullptr})), body_(columnOf({})) {
    setLook(this, "section");
    setHeading(heading);
    body_->setContentsMargins(0, 12, 0, 13);
    body_->addLayout(headingRow_);
    setLayout(body_);
}

void Section::setHeading(const QString& heading) {
    heading_->setText(heading.toUpper().replace("IB", "iB"));  // KiB stays KiB.
    setAccessibleName(heading);
}

}  // namespace arenascope
