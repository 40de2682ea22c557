// test_ui [CLASS [QTEST ARGUMENT...]]

#include "tests/ui/support/registry.h"
#include "ui/common/theme.h"

#include <QApplication>
#include <QTemporaryDir>
#include <QTest>

#include <map>

namespace tidemark {
namespace {

std::map<QString, MakeUiTest>& registeredUiTests() {
    static std::map<QString, MakeUiTest> tests;
    return tests;
}

} // namespace

bool registerUiTest(const char* name, MakeUiTest make) {
    return registeredUiTests().emplace(name, make).second;
}

} // namespace tidemark

int main(int argc, char** argv) {
    const QTemporaryDir home;
    for (const char* variable :
         {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR"}) {
        qputenv(variable, home.path().toUtf8());
    }
    qputenv("QT_QPA_PLATFORM", "offscreen");
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("tidemark");
    tidemark::applyTheme(false);

    QStringList arguments = QApplication::arguments();
    const QString wanted = arguments.size() > 1 ? arguments.takeAt(1) : QString();
    if (!wanted.isEmpty() && !tidemark::registeredUiTests().contains(wanted)) {
        qCritical("There is no test class %s.", qPrintable(wanted));
        return 2;
    }
    int failures = 0;
    for (const auto& [name, make] : tidemark::registeredUiTests()) {
        if (wanted.isEmpty() || name == wanted) {
            failures += QTest::qExec(make().get(), arguments);
        }
    }
    return failures == 0 ? 0 : 1;
}
