#include "ui/window/start/start_panel.h"

#include "ui/common/small_widgets.h"
#include "ui/common/theme.h"

#include <QAction>
#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QToolButton>

namespace tidemark {
namespace {

constexpr int longestStartLink = 262; // In pixels.
constexpr qsizetype recentOnStartPanel = 4;

QWidget* startSection(const QString& heading, const QList<QAction*>& actions) {
    auto* section = new QWidget;
    auto* column = new QVBoxLayout(section);
    column->setContentsMargins(0, 8, 0, 0);
    column->setSpacing(0);
    column->addWidget(labelWithRole("section", heading));
    for (QAction* action : actions) {
        auto* link = new QPushButton;
        link->setText(
            link->fontMetrics().elidedText(action->iconText(), Qt::ElideRight, longestStartLink).replace('&', "&&"));
        link->setObjectName("start-" + action->objectName());
        link->setProperty("role", "link");
        link->setToolTip(action->toolTip());
        link->setCursor(Qt::PointingHandCursor);
        link->setFocusPolicy(Qt::TabFocus);
        QObject::connect(link, &QPushButton::clicked, action, &QAction::trigger);
        column->addWidget(link);
    }
    return section;
}

} // namespace

StartPanel::StartPanel() : column_(new QVBoxLayout) {
    setObjectName("start");
    setAccessibleName(tr("Start"));
    setAutoFillBackground(true);
    setWidgetResizable(true);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* content = new QWidget;
    content->setLayout(column_);
    column_->setContentsMargins(8, 10, 6, 8);
    column_->setSpacing(4);
    setWidget(content);
}

void StartPanel::populate(const Menus& menus) {
    auto* logo = new QLabel;
    logo->setPixmap(QIcon(":/icons/tidemark.svg").pixmap({30, 30}, devicePixelRatioF()));
    QToolButton* closer = iconButton("close", tr("Close the start panel"));
    closer->setText(tr("Close"));
    closer->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    connect(closer, &QToolButton::clicked, this, &StartPanel::closeRequested);
    auto* top = new QHBoxLayout;
    top->setContentsMargins(5, 0, 0, 0);
    top->setSpacing(8);
    top->addWidget(logo);
    top->addWidget(labelWithRole("brand", tr("Tidemark")), 1);
    top->addWidget(closer);
    column_->addLayout(top);

    auto* open = new QPushButton(tr("Open your data…"));
    open->setObjectName("start-open");
    open->setProperty("role", "primary");
    open->setToolTip(tr("CSV, JSON, Parquet, a stream's dump or a scenario. You can also drop files on the window."));
    open->setFocusPolicy(Qt::TabFocus);
    connect(open, &QPushButton::clicked, menus.action("open"), &QAction::trigger);
    auto* stream = new QPushButton(tr("A stream…"));
    stream->setObjectName("start-stream");
    stream->setToolTip(tr("Read a Kafka topic or a Kinesis stream."));
    stream->setFocusPolicy(Qt::TabFocus);
    connect(stream, &QPushButton::clicked, menus.action("openStream"), &QAction::trigger);
    auto* ways = new QHBoxLayout;
    ways->addWidget(open, 1);
    ways->addWidget(stream);
    auto* welcome = new QVBoxLayout;
    welcome->setContentsMargins(6, 0, 6, 0);
    welcome->setSpacing(8);
    welcome->addWidget(labelWithRole("muted", tr("See why a window has not fired, and where a record went.")));
    welcome->addLayout(ways);
    column_->addLayout(welcome);

    recentIndex_ = column_->count();
    column_->addWidget(startSection(tr("Demos, on synthetic data"), menus.actionsOf(Menus::Section::Demos)));
    column_->addWidget(
        startSection(tr("Lessons"), menus.actionsOf(Menus::Section::Lessons) << menus.action("new-sandbox")));
    column_->addStretch();
}

void StartPanel::showRecent(const QList<QAction*>& actions) {
    delete std::exchange(recent_, nullptr);
    if (!actions.isEmpty()) {
        recent_ = startSection(tr("Recent"), actions.mid(0, recentOnStartPanel));
        column_->insertWidget(recentIndex_, recent_);
    }
}

} // namespace tidemark
