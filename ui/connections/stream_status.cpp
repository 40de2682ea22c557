#include "ui/connections/stream_status.h"

#include "engine/base/text.h"
#include "engine/connectors/streams/stream_address.h"
#include "ui/common/strings.h"

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

namespace tidemark {

QString streamNames(const std::vector<std::string>& streams) {
    QStringList names;
    for (const std::string& stream : streams) {
        names << toQt(StreamAddress::parse(stream).name);
    }
    return names.join(", ");
}

StreamStatus::StreamStatus() : label_(plainLabel()) {
    setAccessibleName(tr("Stream"));
    label_->setObjectName("streamStatus");
    label_->setAccessibleName(tr("State of the recording"));
    label_->setWordWrap(false);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(label_);
}

void StreamStatus::addButtons(const QList<QAction*>& actions) {
    for (QAction* action : actions) {
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        button->setAccessibleName(action->text());
        layout()->addWidget(button);
    }
}

void StreamStatus::display(const std::optional<LiveInput::State>& state, bool isAtHead) {
    setVisible(state.has_value());
    if (!state) {
        return;
    }
    const RecordingStatus& status = state->status;
    const QString text = !status.failure.empty() ? tr("Lost %1 after %2")
                         : status.hasEnded       ? tr("Recorded %1: %2")
                         : isAtHead              ? tr("● Live on %1: %2")
                                                 : tr("Still recording %1: %2");
    label_->setText(text.arg(streamNames(state->streams), toQt(countOf(status.records, "record"))));
    label_->setToolTip(plainTooltip(tr("The capture is %1").arg(toQt(listInWords(state->captures)))));
}

} // namespace tidemark
