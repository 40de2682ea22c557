#include "ui/window/frame/help.h"

#include <QApplication>
#include <QBoxLayout>
#include <QDialog>
#include <QHeaderView>
#include <QMenuBar>
#include <QMessageBox>
#include <QTreeWidget>

namespace tidemark {
namespace {

struct HelpText {
    Q_DECLARE_TR_FUNCTIONS(HelpText)
};

void listShortcutsOf(const QWidget& menu, QTreeWidgetItem& parent) {
    for (const QAction* action : menu.actions()) {
        if (action->isVisible() && !action->isSeparator()) {
            auto* item = new QTreeWidgetItem(
                &parent, {action->iconText(), action->shortcut().toString(QKeySequence::NativeText)});
            if (const QMenu* submenu = action->menu()) {
                listShortcutsOf(*submenu, *item);
            }
        }
    }
}

} // namespace

void showShortcuts(QMenuBar& bar) {
    auto* dialog = new QDialog(bar.window());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(HelpText::tr("Keyboard shortcuts"));
    auto* tree = new QTreeWidget;
    tree->setAccessibleName(dialog->windowTitle());
    tree->setHeaderLabels({HelpText::tr("Action"), HelpText::tr("Keys")});
    listShortcutsOf(bar, *tree->invisibleRootItem());
    tree->expandAll();
    tree->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    (new QVBoxLayout(dialog))->addWidget(tree);
    dialog->resize(520, 600);
    dialog->show();
}

void showAbout(QWidget& window) {
    auto* box = new QMessageBox(QMessageBox::NoIcon, HelpText::tr("About Tidemark"),
                                HelpText::tr("Tidemark %1").arg(QApplication::applicationVersion()), QMessageBox::Close,
                                &window);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setIconPixmap(QIcon(":/icons/tidemark.svg").pixmap(64));
    box->setInformativeText(HelpText::tr("A simulator and time-travel debugger for event-time streaming.\n\n"
                                         "Borough outlines: NYC Department of City Planning.\n"
                                         "Built with Qt %1.")
                                .arg(qVersion()));
    box->open();
}

} // namespace tidemark
