#pragma once

#include <QObject>

#include <memory>

namespace tidemark {

using MakeUiTest = std::unique_ptr<QObject> (*)();

bool registerUiTest(const char* name, MakeUiTest make);

} // namespace tidemark

/// Makes a QtTest class known to test_ui. Write it at the start of a line, after the class and in its namespace, and
/// end the file with `#include "NAME_test.moc"`.
#define TIDEMARK_UI_TEST(Class)                                                                                        \
    [[maybe_unused]] const bool registered##Class =                                                                    \
        ::tidemark::registerUiTest(#Class, []() -> std::unique_ptr<QObject> { return std::make_unique<Class>(); });
