#pragma once

#include "engine/connectors/streams/notices.h"
#include "engine/connectors/streams/stream_replay.h"
#include "ui/connections/stream_dialog.h"

class QCheckBox;
class QPlainTextEdit;

namespace tidemark {

/// `tidemark replay` in the window.
class SendStreamDialog : public StreamDialog {
    Q_OBJECT

public:
    /// `open` is what to send, and how to read it, unless the person names another file.
    SendStreamDialog(InputSettings open, QWidget* parent);

private:
    void go() override;
    [[nodiscard]] ReplayPlan plan() const;
    void showNotices();

    InputSettings open_;
    QLineEdit* file_;
    QLineEdit* time_;
    QLineEdit* key_;
    QLineEdit* from_;
    QComboBox* speedup_;
    QComboBox* order_;
    QCheckBox* stampsEventTime_;
    QPlainTextEdit* log_;
    Notices notices_;
};

} // namespace tidemark
