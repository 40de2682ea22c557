// Takes the manual's pictures of the real window. usage: screenshots FOLDER

#include "tests/ui/support/harness.h"
#include "tests/ui/support/private_application.h"
#include "ui/common/theme.h"

#include <QDir>

namespace tidemark {
namespace {

struct Picture {
    const char* name;
    bool dark;
    JobKind job;
    std::string input;
    std::vector<SettingChange> changes;
    double progress; ///< How much of the input has arrived.
    QStringList views;
};

void takePicture(const Picture& picture, const QDir& folder) {
    applyTheme(picture.dark);
    const Harness app(picture.job, {picture.input}, picture.changes);
    app.window().resize(1600, 960);
    app.trigger("reset-layout");
    const Arrivals& arrivals = *app.run().arrivals;
    app.seek(arrivals.momentOf(static_cast<Position>(picture.progress * arrivals.size())));
    for (const QString& view : picture.views) {
        emit app.requests().raiseView(view);
    }
    Harness::waitUntilIdle();
    if (!app.window().grab().save(folder.filePath(QString(picture.name) + ".png"), "PNG", 0)) {
        qFatal("Cannot write %s.", picture.name);
    }
}

} // namespace
} // namespace tidemark

int main(int argc, char** argv) {
    using tidemark::JobKind;
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const tidemark::PrivateApplication application(argc, argv);
    const std::vector<tidemark::Picture> pictures{
        {"taxi", true, JobKind::Taxi, "demo:taxi", {}, 0.66, {}},
        {"stalled", false, JobKind::Taxi, "demo:taxi", {{"partition-key", "vendor_id"}}, 0.1, {"findings"}},
        {"cameras", true, JobKind::Cameras, "demo:cameras", {}, 0.8, {}},
        {"late", false, JobKind::Taxi, "demo:taxi", {{"delay", "lognormal:1m"}}, 0.4, {"plot", "tune"}},
    };
    for (const tidemark::Picture& picture : pictures) {
        takePicture(picture, QApplication::arguments().value(1));
    }
}
