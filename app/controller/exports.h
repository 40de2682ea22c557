#pragma once

#include "engine/connectors/files/run_files.h"
#include "ui/common/background.h"
#include "ui/common/workbench.h"

namespace tidemark {

/// The actions that write the run on screen to a folder, off the UI thread.
class Exports : public QObject {
    Q_OBJECT

public:
    explicit Exports(Workbench& workbench);

    [[nodiscard]] Background& writing() { return writing_; }

private:
    void chooseFolderFor(FileFormat format);
    void write(const Snapshot& snapshot, const QString& folder, FileFormat format);

    Workbench* workbench_;
    Background writing_;
};

} // namespace tidemark
