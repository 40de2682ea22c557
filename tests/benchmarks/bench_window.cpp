// Times the real window on a file of trips, and prints a Markdown table. usage: bench_window TRIPS

#include "app/controller/desktop.h"
#include "tests/ui/support/harness.h"
#include "tests/ui/support/private_application.h"

#include <QElapsedTimer>
#include <QEventLoop>
#include <QMouseEvent>
#include <QTimer>

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <utility>

namespace tidemark {
namespace {

/// Times what the UI thread does.
class TimedApplication final : public PrivateApplication {
public:
    using PrivateApplication::PrivateApplication;

    bool notify(QObject* receiver, QEvent* event) override {
        QElapsedTimer timer;
        timer.start();
        const bool onUiThread = receiver->thread() == thread();
        const bool isOutermost = onUiThread && depth_++ == 0;
        const bool paints = isOutermost && event->type() == QEvent::UpdateRequest;
        const bool handled = QApplication::notify(receiver, event);
        if (onUiThread) {
            --depth_;
        }
        if (isOutermost) {
            const double ms = static_cast<double>(timer.nsecsElapsed()) / 1e6;
            longestEvent = std::max(longestEvent, ms);
            sinceLastFrame_ += ms;
        }
        if (paints) {
            frames.push_back(std::exchange(sinceLastFrame_, 0));
        }
        return handled;
    }

    /// For each frame, all that the UI thread did since the one before, painting included.
    std::vector<double> frames;
    double longestEvent = 0;

private:
    int depth_ = 0;
    double sinceLastFrame_ = 0;
};

TimedApplication& timed() {
    return *static_cast<TimedApplication*>(QApplication::instance());
}

void report(std::string_view what, double ms, double limit) {
    fmt::print("| {} | {:.1f} ms | {:.0f} ms{} |\n", what, ms, limit, ms <= limit ? "" : ", **missed**");
    std::fflush(stdout);
}

double quantile(std::vector<double> values, double share) {
    std::ranges::sort(values);
    return values.at(static_cast<std::size_t>(share * static_cast<double>(values.size() - 1)));
}

/// From an action until its outcome has been painted.
double timeUntilShown(const std::function<void()>& act, const std::function<bool()>& isDone) {
    QElapsedTimer timer;
    timer.start();
    act();
    Harness::waitUntil(isDone);
    QApplication::processEvents();
    return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

/// Runs the event loop for a while, with a step every 16 ms.
void animate(Duration length, const std::function<void(int)>& step) {
    QEventLoop loop;
    QTimer steps;
    int count = 0;
    if (step) {
        QObject::connect(&steps, &QTimer::timeout, [&] { step(count++); });
        steps.start(16ms);
    }
    QTimer::singleShot(length, &loop, &QEventLoop::quit);
    loop.exec();
}

void reportFrames(std::string_view activity, const std::function<void(int)>& step) {
    timed().frames.clear();
    animate(5s, step);
    report(fmt::format("99th percentile of {} frames, {}", timed().frames.size(), activity),
           quantile(timed().frames, 0.99), 16);
}

void reportDrag(std::string_view activity, QWidget& widget) {
    const auto send = [&](QEvent::Type type, int step) {
        const QPointF at(widget.width() * (0.5 + 0.35 * std::sin(step / 25.0)), widget.height() * 0.5);
        QMouseEvent event(type, at, widget.mapToGlobal(at), type == QEvent::MouseMove ? Qt::NoButton : Qt::LeftButton,
                          type == QEvent::MouseButtonRelease ? Qt::NoButton : Qt::LeftButton, {});
        QApplication::sendEvent(&widget, &event);
    };
    send(QEvent::MouseButtonPress, 0);
    reportFrames(activity, [&](int step) { send(QEvent::MouseMove, step); });
    send(QEvent::MouseButtonRelease, 0);
    Harness::waitUntilIdle();
}

void timeChanges(const Harness& app, double openingMs) {
    const std::vector<SettingChange> changes{{"out-of-orderness", "5m"}, {"shards", "8"},
                                             {"idleness", "1m"},         {"allowed-lateness", "10m"},
                                             {"window", "tumbling:30m"}, {"readers", "2"}};
    std::vector<double> times;
    for (const SettingChange& change : changes) {
        for (const SettingChange& each : {change, SettingChange{change.name, ""}}) {
            const auto before = app.snapshot().run;
            times.push_back(timeUntilShown([&] { emit app.requests().change({each}); },
                                           [&] { return app.snapshot().run != before; }));
            Harness::waitUntilIdle();
        }
    }
    report("A setting's change, median of 12", quantile(times, 0.5), 250);
    report(fmt::format("The slowest, against a quarter of opening the file ({:.0f} ms)", openingMs), quantile(times, 1),
           openingMs / 4);
}

void timeTravel(const Harness& app) {
    std::vector<double> seeks;
    std::vector<double> steps;
    const auto untilViewsFollow = [&](const std::function<void()>& act) {
        const Cursor before = app.snapshot().cursor;
        return timeUntilShown(act, [&] { return app.snapshot().cursor != before && Background::allIdle(); });
    };
    for (Position i = 1; i <= 40; ++i) {
        const Arrivals& arrivals = *app.run().arrivals;
        const Cursor target = arrivals.momentOf(i * 17 % 41 * (arrivals.size() / 41));
        seeks.push_back(untilViewsFollow([&] { emit app.requests().seek(target); }));
        steps.push_back(untilViewsFollow([&] { app.find<QAction>("step-back").trigger(); }));
    }
    report("A seek, slowest of 40", quantile(seeks, 1), 50);
    report("A step back, slowest of 40", quantile(steps, 1), 50);
}

void timeDemo(const QElapsedTimer& sinceMain) {
    Desktop desktop;
    desktop.start({});
    timeUntilShown([] {}, [&] { return desktop.snapshot().run != nullptr; });
    report("From `main` until the demo is on screen", static_cast<double>(sinceMain.elapsed()), 1000);
}

void timeFile(const std::string& path) {
    const Harness app;
    app.window().resize(1920, 1080);
    animate(300ms, {});
    timed().longestEvent = 0;
    Scenario scenario;
    scenario.input.inputs = {path};
    const double openingMs = timeUntilShown([&] { emit app.requests().openScenario(scenario, "trips"); },
                                            [&] { return app.snapshot().run != nullptr; });
    animate(1s, {});
    report("Longest block of input while loading", std::exchange(timed().longestEvent, 0), 50);
    reportFrames("playing", {});
    emit app.requests().pause();
    reportDrag("panning", app.find("mapCanvas"));
    reportDrag("scrubbing", app.find("timeline"));
    timeChanges(app, openingMs);
    timeTravel(app);
    report("Longest block of input after loading", timed().longestEvent, 50);
    animate(1s, {});
    const std::clock_t before = std::clock();
    animate(3s, {});
    report("Processor time in 3 s paused", 1000.0 * static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC, 3);
}

} // namespace
} // namespace tidemark

int main(int argc, char** argv) {
    QElapsedTimer sinceMain;
    sinceMain.start();
    const tidemark::TimedApplication application(argc, argv);
    fmt::print("| Measure | Result | At most |\n|---|---|---|\n");
    tidemark::timeDemo(sinceMain);
    tidemark::timeFile(QApplication::arguments().value(1).toStdString());
}
