#pragma once

#include "ui/common/theme.h"

#include <QApplication>
#include <QTemporaryDir>

namespace tidemark {

/// A folder that stands in for the user's own, so that nothing is read from or left in their preferences.
struct PrivateHome {
    PrivateHome() {
        for (const char* variable :
             {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR"}) {
            qputenv(variable, folder.path().toUtf8());
        }
    }

    QTemporaryDir folder;
};

/// The application in which tests, benchmarks and screenshots run the window.
class PrivateApplication : private PrivateHome, public QApplication {
public:
    PrivateApplication(int& argc, char** argv) : QApplication(argc, argv) {
        setAttribute(Qt::AA_DontUseNativeDialogs);
        setOrganizationName("tidemark");
        applyTheme(false);
    }
};

} // namespace tidemark
