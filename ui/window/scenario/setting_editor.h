#pragma once

#include "engine/settings/settings.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;

namespace tidemark {

/// A drop-down list that fits a narrow column, and that scrolling past does not change.
[[nodiscard]] QComboBox* makeChooser(const QString& name);

/// The input for one setting, as its declaration calls for, with room beneath it for an error. The input's object name
/// is "setting-NAME", and the error's "error-NAME".
class SettingEditor : public QWidget {
    Q_OBJECT

public:
    explicit SettingEditor(const Setting& setting);

    [[nodiscard]] const Setting& setting() const { return *setting_; }
    /// Empty for the default. What is being typed is left alone unless the value is a new one.
    void showValue(const QString& value);
    void showDefault(const QString& words);
    void showFields(const QStringList& fields);
    /// Empty text clears it.
    void showError(const QString& message);

signals:
    void entered(const QString& value);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] QWidget* makeInput();
    void display(const QString& value);
    void enter();

    const Setting* setting_;
    QString value_; ///< As last shown or entered.
    QStringList examples_;
    QComboBox* chooser_ = nullptr;
    QLineEdit* line_ = nullptr;
    QPlainTextEdit* lines_ = nullptr;
    QWidget* input_;
    QLabel* error_;
};

} // namespace tidemark
