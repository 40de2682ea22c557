// test_ui [CLASS [QTEST ARGUMENT...]]

#include "tests/ui/support/private_application.h"
#include "tests/ui/support/registry.h"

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
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const tidemark::PrivateApplication application(argc, argv);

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
