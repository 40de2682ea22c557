#include "ui/window/frame/dock.h"

#include "ui/window/frame/controls.h"

#include <QBoxLayout>
#include <QFrame>
#include <QToolButton>

namespace tidemark {

Dock::Dock(ViewEntry entry, Requests& requests, QWidget* parent)
    : QDockWidget(entry.title, parent), entry_(std::move(entry)), requests_(&requests), tabs_(new QHBoxLayout) {
    setObjectName("dock-" + entry_.id);
    setAccessibleName(entry_.title);

    auto* header = new QFrame;
    header->setProperty("role", "header");
    header->setFixedHeight(fontMetrics().height() + 12);
    auto* row = new QHBoxLayout(header);
    row->setContentsMargins(2, 0, 3, 0);
    row->setSpacing(0);
    row->addLayout(tabs_);
    row->addStretch();
    if (entry_.place != Place::Timeline) {
        QToolButton* more = iconButton("add", tr("Add a view here"));
        connect(more, &QToolButton::clicked, this,
                [this, more] { emit moreWanted(more->mapToGlobal(more->rect().bottomLeft())); });
        row->addWidget(more);
    }
    QToolButton* closer = iconButton("close", tr("Close %1").arg(entry_.title));
    connect(closer, &QToolButton::clicked, this, &QWidget::close);
    row->addWidget(closer);
    setTitleBarWidget(header);
    showTabs({this});

    auto* body = new QWidget;
    body->setAutoFillBackground(true);
    body->setMinimumSize(140, 56);
    (new QVBoxLayout(body))->setContentsMargins({});
    setWidget(body);
}

void Dock::present(const Snapshot& snapshot) {
    snapshot_ = snapshot;
    if (view_ != nullptr) {
        view_->setSnapshot(snapshot);
    }
}

void Dock::showTabs(const QList<Dock*>& group) {
    QStringList ids;
    for (const Dock* dock : group) {
        ids << dock->entry().id;
    }
    if (std::exchange(tabIds_, ids) == ids) {
        return;
    }
    while (const std::unique_ptr<QLayoutItem> item{tabs_->takeAt(0)}) {
        item->widget()->hide();
        item->widget()->deleteLater();
    }
    for (const Dock* dock : group) {
        auto* tab = new QToolButton;
        tab->setText(dock->entry().title);
        tab->setProperty("role", dock != this ? "tab" : group.size() > 1 ? "currentTab" : "title");
        tab->setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Expanding);
        tab->setMinimumWidth(28);
        tab->setFixedHeight(titleBarWidget()->maximumHeight() - 1);
        // A press on the current tab goes through to the dock, which drags it.
        tab->setAttribute(Qt::WA_TransparentForMouseEvents, dock == this);
        tab->setFocusPolicy(dock == this ? Qt::NoFocus : Qt::TabFocus);
        connect(tab, &QToolButton::clicked, this, [this, id = dock->entry().id] { emit requests_->raiseView(id); });
        tabs_->addWidget(tab);
    }
}

void Dock::focusView() {
    if (view_ != nullptr) {
        view_->setFocus(Qt::ShortcutFocusReason);
    }
}

void Dock::updateView() {
    // Qt only moves a tab that is behind off the screen, where it would go on drawing.
    const bool inFront = isVisible() && (isFloating() || geometry().right() >= 0);
    if (inFront && view_ == nullptr) {
        view_ = entry_.make(*requests_);
        view_->setObjectName(entry_.id);
        view_->setAccessibleName(entry_.title);
        view_->setSnapshot(snapshot_);
        widget()->layout()->addWidget(view_);
    }
    if (view_ != nullptr) {
        view_->setVisible(inFront);
    }
}

} // namespace tidemark
