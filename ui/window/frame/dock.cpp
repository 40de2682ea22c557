#include "ui/window/frame/dock.h"

#include "ui/common/small_widgets.h"
#include "ui/common/theme.h"

#include <QBoxLayout>
#include <QFrame>
#include <QPainter>
#include <QToolButton>

namespace tidemark {

Dock::Dock(ViewEntry entry, Requests& requests, QWidget* parent)
    : QDockWidget(entry.title, parent), entry_(std::move(entry)), requests_(&requests) {
    setObjectName("dock-" + entry_.id);
    setAccessibleName(entry_.title);

    auto* bar = new QFrame(this);
    bar->setProperty("role", "header");
    bar->setFixedHeight(fontMetrics().height() + 12);
    header_ = new QHBoxLayout(bar);
    header_->setContentsMargins(2, 0, 3, 0);
    header_->setSpacing(0);
    header_->addStretch();
    if (entry_.place != Place::Timeline) {
        QToolButton* more = iconButton("add", tr("Add a view here"), bar);
        connect(more, &QToolButton::clicked, this,
                [this, more] { emit moreWanted(more->mapToGlobal(more->rect().bottomLeft())); });
        header_->addWidget(more);
    }
    QToolButton* closer = iconButton("close", tr("Close %1").arg(entry_.title), bar);
    connect(closer, &QToolButton::clicked, this, &QWidget::close);
    header_->addWidget(closer);
    setTitleBarWidget(bar);
    addAction(tr("Close the view"), tr("Ctrl+W"), this, &QWidget::close)
        ->setShortcutContext(Qt::WidgetWithChildrenShortcut);

    auto* body = new QWidget(this);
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
    if (tabs_ != nullptr) {
        tabs_->hide();
        tabs_->deleteLater();
    }
    // Showing a widget lays out every dock again, so the tabs are shown as one.
    tabs_ = new QWidget(titleBarWidget());
    auto* row = new QHBoxLayout(tabs_);
    row->setContentsMargins({});
    row->setSpacing(0);
    for (const Dock* dock : group) {
        auto* tab = new QToolButton(tabs_);
        tab->setText(dock->entry().title);
        tab->setProperty("role", dock != this ? "tab" : group.size() > 1 ? "currentTab" : "title");
        tab->setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Expanding);
        tab->setMinimumWidth(28);
        tab->setFixedHeight(titleBarWidget()->maximumHeight() - 1);
        // A press on the current tab goes through to the dock, which drags it.
        tab->setAttribute(Qt::WA_TransparentForMouseEvents, dock == this);
        tab->setFocusPolicy(dock == this ? Qt::NoFocus : Qt::TabFocus);
        connect(tab, &QToolButton::clicked, this, [this, id = dock->entry().id] { emit requests_->raiseView(id); });
        row->addWidget(tab);
    }
    header_->insertWidget(0, tabs_);
}

void Dock::focusView() {
    if (view_ != nullptr) {
        view_->setFocus(Qt::ShortcutFocusReason);
    }
}

void Dock::paintEvent(QPaintEvent* /*event*/) {
    if (isFloating()) { // What the header and the view leave uncovered is its outline.
        QPainter(this).fillRect(rect(), theme().faint);
    }
}

bool Dock::isInFront() const {
    // Qt only moves a tab that is behind off the screen, where it would go on drawing.
    return isVisible() && (isFloating() || geometry().right() >= 0);
}

void Dock::updateView() {
    const bool inFront = isInFront();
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
