#pragma once

// Small widgets that the parts of the window share.

#include <QWidget>

class QAbstractButton;
class QLabel;
class QToolButton;

namespace tidemark {

/// One line of plain text that takes what room there is. Changing it never moves its neighbours.
class ElidedLabel : public QWidget {
    Q_OBJECT

public:
    explicit ElidedLabel(QWidget* parent = nullptr);

    [[nodiscard]] const QString& text() const { return text_; }
    void setText(const QString& text);
    [[nodiscard]] QSize sizeHint() const override { return {0, fontMetrics().height()}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString text_;
};

/// A flat button with one of the theme's icons. `name` is its tooltip and its accessible name.
[[nodiscard]] QToolButton* iconButton(const QString& icon, const QString& name, QWidget* parent = nullptr);

/// The keys press the button while it is on screen, and its tooltip names them. QAbstractButton::setText() forgets
/// them.
void giveShortcut(QAbstractButton& button, const QString& name, const QKeySequence& keys);

/// Sets a property that the style sheet reads, such as "role", on a widget that may be on screen already.
void setStyleProperty(QWidget& widget, const char* name, const QVariant& value);

/// A label in plain text with one of the theme's roles.
[[nodiscard]] QLabel* labelWithRole(const char* role, const QString& text = {});

} // namespace tidemark
