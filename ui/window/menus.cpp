#include "ui/window/menus.h"

#include <QMenuBar>

namespace tidemark {

Menus::Menus(QMenuBar& bar) : bar_(&bar) {
    bar.setAccessibleName(tr("Menus"));
    const auto addWhole = [this](Section section, QMenu* menu) {
        menu->setToolTipsVisible(section == Section::Recent || section == Section::Demos ||
                                 section == Section::Lessons);
        menu->setEnabled(false);
        sections_[section] = {menu};
    };
    const auto addPart = [this](Section section, QMenu* menu) { sections_[section] = {menu, menu->addSeparator()}; };

    QMenu* file = bar.addMenu(tr("&File"));
    addPart(Section::Open, file);
    addWhole(Section::Recent, file->addMenu(tr("&Recent")));
    addWhole(Section::Demos, file->addMenu(tr("&Demos")));
    addWhole(Section::Lessons, file->addMenu(tr("&Lessons")));
    file->addSeparator();
    addPart(Section::Save, file);
    addWhole(Section::Export, file->addMenu(tr("&Export")));
    file->addSeparator();
    addWhole(Section::Quit, file);
    addWhole(Section::Edit, bar.addMenu(tr("&Edit")));
    QMenu* replay = bar.addMenu(tr("&Replay"));
    addPart(Section::Replay, replay);
    addWhole(Section::Steps, replay);
    QMenu* view = bar.addMenu(tr("&View"));
    addPart(Section::Views, view);
    addWhole(Section::Window, view);
    QMenu* tools = bar.addMenu(tr("&Tools"));
    addWhole(Section::Tools, tools);
    tools->menuAction()->setVisible(false);
    addWhole(Section::Help, bar.addMenu(tr("&Help")));
}

QAction* Menus::add(Section section, const QString& id, const QString& text, const QKeySequence& shortcut,
                    Workbench::Needs needs, std::function<void()> perform) {
    auto* action = new QAction(text, bar_);
    action->setObjectName(id);
    action->setShortcut(shortcut);
    QObject::connect(action, &QAction::triggered, bar_, std::move(perform));
    if (needs == Workbench::Needs::Run) {
        action->setEnabled(hasRun_);
        needingRun_ << action;
    }
    Stretch& stretch = sections_.at(section);
    stretch.actions.removeAll(nullptr);
    stretch.actions << action;
    stretch.menu->insertAction(stretch.end, action);
    stretch.menu->setEnabled(true);
    stretch.menu->menuAction()->setVisible(true);
    return action;
}

QAction* Menus::action(const QString& id) const {
    return bar_->findChild<QAction*>(id);
}

QList<QAction*> Menus::actionsOf(Section section) const {
    QList<QAction*> actions;
    for (const QPointer<QAction>& action : sections_.at(section).actions) {
        if (action) {
            actions << action;
        }
    }
    return actions;
}

void Menus::setHasRun(bool hasRun) {
    if (std::exchange(hasRun_, hasRun) != hasRun) {
        needingRun_.removeAll(nullptr);
        for (const QPointer<QAction>& action : std::as_const(needingRun_)) {
            action->setEnabled(hasRun);
        }
    }
}

} // namespace tidemark
