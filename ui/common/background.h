#pragma once

#include "engine/base/progress.h"

#include <QObject>
#include <QString>

#include <exception>
#include <functional>
#include <memory>

namespace tidemark {

/// Runs one piece of work at a time off the UI thread, and never delivers a result after a newer one.
///
///     background_.start([run](Progress& progress) { return tune(*run, progress); },
///                       [this](Tuning tuning) { show(std::move(tuning)); });
///
/// The work must own what it reads. The delivery runs on the UI thread, and only while this object lives.
class Background : public QObject {
    Q_OBJECT

public:
    explicit Background(QObject* parent = nullptr);
    /// Cancels the work and waits for it.
    ~Background() override;

    /// Cancels earlier work, whose result is dropped.
    template <class Work, class Deliver>
    void start(Work work, Deliver deliver) {
        cancel();
        follow(std::move(work), std::move(deliver));
    }

    /// Lets the work under way finish and deliver, then does the newest that has been asked for. This suits work that
    /// follows a moving cursor, which start() would never let finish.
    template <class Work, class Deliver>
    void follow(Work work, Deliver deliver) {
        enqueue([work = std::move(work), deliver = std::move(deliver)](Progress& progress) mutable -> Delivery {
            auto result = std::make_shared<decltype(work(progress))>(work(progress));
            return [&deliver, result] { deliver(std::move(*result)); };
        });
    }

    void cancel();
    /// Whether a result is still to come.
    [[nodiscard]] bool isBusy() const;
    [[nodiscard]] Progress::Reading reading() const;

    /// Whether no Background at all has a thread running.
    [[nodiscard]] static bool allIdle();

signals:
    void busyChanged(bool busy);
    /// The work threw, other than by being cancelled.
    void failed(const QString& message, std::exception_ptr error);

private:
    using Delivery = std::function<void()>;
    using Task = std::function<Delivery(Progress&)>;
    struct Running;

    void enqueue(Task task);
    void launchNext();
    void finish();
    void announce();

    std::unique_ptr<Running> running_;
    Task next_;
    bool announcedBusy_ = false;
};

} // namespace tidemark
