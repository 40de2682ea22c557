#include "ui/common/small_widgets.h"

#include "ui/common/painting.h"
#include "ui/common/strings.h"
#include "ui/common/theme.h"

#include <QLabel>
#include <QPainter>
#include <QStyle>
#include <QToolButton>

namespace tidemark {

ElidedLabel::ElidedLabel(QWidget* parent) : QWidget(parent) {
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
}

void ElidedLabel::setText(const QString& text) {
    if (text_ != text) {
        text_ = text;
        setToolTip(plainTooltip(text));
        setAccessibleDescription(text);
        update();
    }
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paintElided(painter, contentsRect(), text_, theme().muted);
}

QToolButton* iconButton(const QString& icon, const QString& name, QWidget* parent) {
    auto* button = new QToolButton(parent);
    button->setIcon(themedIcon(icon));
    button->setIconSize({12, 12});
    button->setToolTip(plainTooltip(name));
    button->setAccessibleName(name);
    button->setFocusPolicy(Qt::TabFocus);
    return button;
}

void giveShortcut(QAbstractButton& button, const QString& name, const QKeySequence& keys) {
    button.setShortcut(keys);
    button.setAccessibleName(name);
    button.setToolTip(plainTooltip(QObject::tr("%1 (%2)").arg(name, keys.toString(QKeySequence::NativeText))));
}

void setStyleProperty(QWidget& widget, const char* name, const QVariant& value) {
    if (widget.property(name) != value) {
        widget.setProperty(name, value);
        widget.style()->unpolish(&widget);
        widget.style()->polish(&widget);
    }
}

QLabel* labelWithRole(const char* role, const QString& text) {
    QLabel* label = plainLabel(text);
    label->setProperty("role", role);
    return label;
}

} // namespace tidemark
