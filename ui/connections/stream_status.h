#pragma once

#include "engine/connectors/streams/live_input.h"

#include <QWidget>

class QLabel;

namespace tidemark {

/// The topics' and streams' own names, for a title.
[[nodiscard]] QString streamNames(const std::vector<std::string>& streams);

/// In the status bar while there is a recording: whether the view is live, how much is recorded, and where.
class StreamStatus : public QWidget {
    Q_OBJECT

public:
    StreamStatus();

    void addButtons(const QList<QAction*>& actions);
    void display(const std::optional<LiveInput::State>& state, bool isAtHead);

private:
    QLabel* label_;
};

} // namespace tidemark
