#pragma once

#include "ui/common/background.h"
#include "ui/common/snapshot.h"

#include <QWidget>

class QLabel;

namespace tidemark {

class Exporter;
class Workbench;

/// Keeps a server up with the cursor, and says so in the status bar, with a button to stop. It ends with the replay, or
/// when a setting changes: the server never holds a mixture of two runs.
class LiveExport : public QWidget {
    Q_OBJECT

public:
    explicit LiveExport(Workbench& workbench);
    ~LiveExport() override;

    [[nodiscard]] bool isActive() const { return exporter_ != nullptr; }
    /// Takes over an exporter that has begun with `run`. With `awaitsRewind`, it waits for the cursor to leave the end.
    void follow(std::shared_ptr<Exporter> exporter, std::shared_ptr<const Run> run, bool awaitsRewind);

private:
    void onSnapshot(const Snapshot& snapshot);
    [[nodiscard]] bool continues(const Run& run) const;
    void stop(const QString& why);
    void finish();

    Workbench* workbench_;
    QLabel* label_;
    std::shared_ptr<Exporter> exporter_;
    std::shared_ptr<Progress> progress_;
    std::shared_ptr<const Run> run_;
    bool awaitsRewind_ = false;
    Cursor asked_;
    Background background_;
};

} // namespace tidemark
