#pragma once

#include "engine/connectors/export/destination.h"
#include "ui/connections/connection_dialog.h"

class QCheckBox;

namespace tidemark {

class LiveExport;
class Workbench;

/// Sends the run's results to OpenSearch or MySQL: all at once, or through `live` as the replay goes on.
class ExportDialog : public ConnectionDialog {
    Q_OBJECT

public:
    ExportDialog(Workbench& workbench, LiveExport& live);

private:
    void test() override;
    void go() override;
    [[nodiscard]] QString explain(const QString& message, const std::exception_ptr& error) override;

    void showRowsForServer();
    [[nodiscard]] bool isMysql() const;
    [[nodiscard]] Destination destination() const;
    void startLive();

    Workbench* workbench_;
    LiveExport* live_;
    QLineEdit* url_;
    QLineEdit* user_;
    QLineEdit* password_;
    QLineEdit* caFile_;
    QCheckBox* signs_;
    QCheckBox* withoutTls_;
    QLineEdit* prefix_;
    QComboBox* others_;
    QComboBox* when_;
};

} // namespace tidemark
