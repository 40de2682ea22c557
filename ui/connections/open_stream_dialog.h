#pragma once

#include "engine/connectors/streams/live_input.h"
#include "ui/connections/stream_dialog.h"

namespace tidemark {

/// Connects to a topic or stream, and waits for its first records.
class OpenStreamDialog : public StreamDialog {
    Q_OBJECT

public:
    /// If `wanted` has streams, the fields begin with them, and connecting to them keeps its other settings.
    OpenStreamDialog(Scenario wanted, QWidget* parent);

signals:
    void connected(const tidemark::StreamSetup& setup);

private:
    void go() override;
    [[nodiscard]] Scenario scenario() const;

    Scenario wanted_;
    QComboBox* job_;
    QLineEdit* time_;
    QComboBox* from_;
    QComboBox* until_;
    QLineEdit* capture_;
};

} // namespace tidemark
