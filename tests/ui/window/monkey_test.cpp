// TIDEMARK_MONKEY_ACTIONS sets how many actions are taken, and TIDEMARK_MONKEY_SEED which.

#include "engine/analysis/lessons.h"
#include "engine/synthetic/demos.h"
#include "tests/ui/window/small_inputs.h"
#include "ui/common/background.h"
#include "ui/window/view_table.h"

#include <QAbstractButton>
#include <QDialog>
#include <QFileDialog>
#include <QLineEdit>
#include <QMessageBox>
#include <QRandomGenerator>

namespace tidemark {
namespace {

/// Does what a hurried person might, without waiting for work to end. It stays away from whatever contacts a server.
class Monkey {
public:
    Monkey(Harness& harness, unsigned seed) : harness_(harness), random_(seed) {
        QDir().mkdir(harness.path("out"));
        files_ = {harness.write("readings.csv", readingsCsv()), harness.write("empty.csv", ""),
                  harness.write("wild.csv", readingsCsv() + "5,a,0,1\n9000000000000,b,1,\nnever,,,\n"),
                  harness.path("saved.tidemark.json")};
        for (const char* demo : {"demo:taxi", "demo:cameras", "demo:rides", "demo:fares"}) {
            std::string start(120'000, '\0');
            start.resize(demoSources(demo).front()->read(0, start));
            files_ << harness.write(QString(demo).mid(5),
                                    QByteArray::fromStdString(start.substr(0, start.rfind('\n'))));
        }
    }

    void act() {
        if (answerDialog()) {
            return;
        }
        const int choice = random_.bounded(100);
        if (choice < 7 || !harness_.snapshot().run) {
            open();
        } else if (choice < 30) {
            change();
        } else if (choice < 55) {
            trigger(pick(QStringList{"play", "step-forward", "step-back", "restart", "go-to-end", "faster", "slower",
                                     "next-firing", "next-late", "previous-tick", "next-advance", "undo", "undo",
                                     "redo", "save", "export-csv", "export-jsonl", "clear-selection", "start-panel"}));
        } else if (choice < 65) {
            const Position size = harness_.run().arrivals->size();
            emit harness_.requests().seek(size == 0 ? Cursor{}
                                                    : harness_.run().arrivals->momentOf(random_.bounded(size)));
        } else if (choice < 75) {
            emit harness_.requests().raiseView(pick(allViews()).id);
        } else if (choice < 93) {
            pointAtView();
        } else if (choice < 96) {
            harness_.find<QAbstractButton>("cancel").click();
        } else if (choice < 98) {
            trigger(pick(QStringList{"reset-layout", "reset-layout", "dark-theme"}));
        } else {
            harness_.reopen();
        }
    }

private:
    template <class List>
    [[nodiscard]] typename List::value_type pick(const List& list) {
        return list[random_.bounded(static_cast<int>(list.size()))];
    }

    void trigger(const QString& id) { harness_.find<QAction>(id).trigger(); }

    void open() {
        if (const int choice = random_.bounded(10); choice < 7) {
            emit harness_.requests().openInputs({pick(files_)});
        } else {
            trigger(choice < 9 ? "lesson-" + toQt(pick(allLessons()).name) : "new-sandbox");
        }
    }

    void change() {
        const std::vector<std::pair<std::string, std::vector<std::string>>> values{
            {"shards", {"1", "3", "64", "4096", "0"}},
            {"readers", {"", "1", "7"}},
            {"idleness", {"", "1ms", "1m"}},
            {"out-of-orderness", {"0", "5s", "30d"}},
            {"window", {"", "tumbling:1s", "sliding:5m/1m", "session:30s", "none"}},
            {"allowed-lateness", {"", "1m"}},
            {"order", {"time", "file"}},
            {"delay", {"", "uniform:60s"}},
            {"partition-key", {"", "room", "vendor_id"}},
            {"fault", {"", "lag:shard=0,by=10m"}},
            {"time-domain", {"event", "processing"}},
            {"time-zone", {"", "America/New_York"}},
            {"drain", {"on", "off"}}};
        const auto [name, choices] = pick(values);
        emit harness_.requests().change({{name, pick(choices)}});
    }

    void pointAtView() {
        QList<View*> views = harness_.window().findChildren<View*>();
        views.removeIf([](const View* view) { return !view->isVisible(); });
        if (!views.isEmpty()) {
            View* view = pick(views);
            const QPoint point(random_.bounded(view->width()), random_.bounded(view->height()));
            QWidget* target = view->childAt(point) != nullptr ? view->childAt(point) : view;
            const QPoint local = target->mapFrom(view, point);
            QWheelEvent turn(local, target->mapToGlobal(local), {}, {0, random_.bounded(-1200, 1200)}, {}, {},
                             Qt::NoScrollPhase, false);
            QCoreApplication::sendEvent(target, &turn);
            std::ignore = view->dataTable();
            if (!target->inherits("QAbstractButton") && !target->inherits("QComboBox")) {
                QTest::mouseClick(target, Qt::LeftButton, {}, local);
            }
        }
    }

    bool answerDialog() {
        QList<QDialog*> dialogs = harness_.window().findChildren<QDialog*>();
        dialogs.removeIf([](const QDialog* dialog) { return !dialog->isVisible(); });
        if (dialogs.isEmpty()) {
            return false;
        }
        QDialog* dialog = dialogs.last();
        if (auto* files = qobject_cast<QFileDialog*>(dialog); files != nullptr && random_.bounded(4) > 0) {
            files->setOption(QFileDialog::DontConfirmOverwrite);
            const bool wantsFolder = files->fileMode() == QFileDialog::Directory;
            files->findChild<QLineEdit*>("fileNameEdit")->setText(harness_.path(wantsFolder ? "out" : "saved"));
            dialog->accept();
        } else if (const auto* question = qobject_cast<QMessageBox*>(dialog)) {
            pick(question->buttons())->click();
        } else if (dialog->objectName() == "import-dialog" && random_.bounded(8) > 0) {
            emit harness_.requests().pause();
            Harness::waitUntilIdle();
            auto* answer = dialog->findChild<QAbstractButton*>("import-answer-1");
            (answer != nullptr ? *answer : harness_.find<QAbstractButton>("import-open")).click();
        } else {
            dialog->reject();
        }
        return true;
    }

    Harness& harness_;
    QRandomGenerator random_;
    QStringList files_;
};

} // namespace

class MonkeyTest : public QObject {
    Q_OBJECT

    static void checkNothingIsStale(const Harness& harness) {
        Harness::waitUntil([&] {
            emit harness.requests().pause();
            return Background::allIdle();
        });
        emit harness.requests().pause();
        Harness::waitUntilIdle();
        const Snapshot& now = harness.snapshot();
        QVERIFY(!now.busy);
        if (now.run) {
            Scenario simulated = now.run->scenario;
            simulated.annotations = now.scenario->annotations;
            QVERIFY(simulated == *now.scenario);
            QVERIFY(now.findings != nullptr);
            QVERIFY(now.sources->shards() == now.run->watermarks->stateAt(now.cursor).shards());
        }
        for (const View* view : harness.window().findChildren<View*>()) {
            const Snapshot& shown = view->snapshot();
            QVERIFY2(!view->isVisible() || (shown.run == now.run && shown.cursor == now.cursor &&
                                            shown.scenario == now.scenario && shown.selection == now.selection),
                     qPrintable(view->objectName()));
        }
    }

private slots:
    void randomActionsLeaveNoCrashHangOrStaleView() {
        const int actions = qEnvironmentVariable("TIDEMARK_MONKEY_ACTIONS", "300").toInt();
        Harness harness;
        Monkey monkey(harness, qEnvironmentVariable("TIDEMARK_MONKEY_SEED", "1").toUInt());
        for (int count = 1; count <= actions && !QTest::currentTestFailed(); ++count) {
            monkey.act();
            QCoreApplication::processEvents();
            if (count % 10 == 0) {
                checkNothingIsStale(harness);
            }
        }
    }
};

TIDEMARK_UI_TEST(MonkeyTest)

} // namespace tidemark

#include "monkey_test.moc"
