#pragma once

#include "ui/common/workbench.h"

#include <QCoreApplication>
#include <QList>
#include <QPointer>

#include <functional>
#include <map>

class QMenu;
class QMenuBar;

namespace tidemark {

/// The menu bar's fixed outline, and the actions in it by id.
class Menus {
    Q_DECLARE_TR_FUNCTIONS(Menus)

public:
    enum class Section {
        Open,
        Recent,
        Demos,
        Lessons,
        Save,
        Export,
        Quit,
        Edit,
        Replay,
        Steps,
        Views,
        Window,
        Tools,
        Help
    };

    explicit Menus(QMenuBar& bar);

    QAction* add(Section section, const QString& id, const QString& text, const QKeySequence& shortcut,
                 Workbench::Needs needs, std::function<void()> perform);
    [[nodiscard]] QAction* action(const QString& id) const;
    [[nodiscard]] QList<QAction*> actionsOf(Section section) const;

    /// Enables the actions that need a run.
    void setHasRun(bool hasRun);

private:
    struct Stretch {
        QMenu* menu = nullptr;
        QAction* end = nullptr; ///< What the section's actions come before; null at the end of the menu.
        QList<QPointer<QAction>> actions;
    };

    QMenuBar* bar_;
    std::map<Section, Stretch> sections_;
    QList<QPointer<QAction>> needingRun_;
    bool hasRun_ = false;
};

} // namespace tidemark
