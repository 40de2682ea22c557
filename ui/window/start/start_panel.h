#pragma once

#include "ui/window/menus.h"

#include <QScrollArea>

class QBoxLayout;

namespace tidemark {

/// The first screen's column, beside the demo: Open, recent files, each job's demo and the lessons.
class StartPanel : public QScrollArea {
    Q_OBJECT

public:
    StartPanel();

    /// Fills the panel, once the menus have their actions.
    void populate(const Menus& menus);
    void showRecent(const QList<QAction*>& actions);

signals:
    void closeRequested();

private:
    QBoxLayout* column_;
    QWidget* recent_ = nullptr;
    int recentIndex_ = 0;
};

} // namespace tidemark
