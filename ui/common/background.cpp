#include "ui/common/background.h"

#include "ui/common/strings.h"

#include <QPointer>

#include <thread>

namespace tidemark {
namespace {

int runningBackgrounds = 0; // Touched only on the UI thread.

} // namespace

struct Background::Running {
    explicit Running(Task work) : task(std::move(work)) { ++runningBackgrounds; }
    Running(const Running&) = delete;
    Running& operator=(const Running&) = delete;
    ~Running() { --runningBackgrounds; }

    void perform() {
        try {
            delivery = task(progress);
        } catch (const std::exception& thrown) {
            const bool outOfMemory = dynamic_cast<const std::bad_alloc*>(&thrown) != nullptr;
            message = outOfMemory ? Background::tr("There is not enough memory for this.") : toQt(thrown.what());
            error = std::current_exception();
        }
    }

    Task task;
    Progress progress;
    Delivery delivery;
    QString message;
    std::exception_ptr error;
    std::jthread thread; // Last, so that it is joined before the rest goes.
};

Background::Background(QObject* parent) : QObject(parent) {}

Background::~Background() {
    if (running_) {
        running_->progress.cancel();
    }
}

void Background::cancel() {
    next_ = nullptr;
    if (running_) {
        running_->progress.cancel();
    }
    announce();
}

bool Background::isBusy() const {
    return next_ || (running_ && !running_->progress.isCancelled());
}

Progress::Reading Background::reading() const {
    return running_ && !running_->progress.isCancelled() ? running_->progress.read() : Progress::Reading{};
}

bool Background::allIdle() {
    return runningBackgrounds == 0;
}

void Background::enqueue(Task task) {
    next_ = std::move(task);
    launchNext();
    announce();
}

void Background::launchNext() {
    if (running_ || !next_) {
        return;
    }
    running_ = std::make_unique<Running>(std::exchange(next_, nullptr));
    running_->thread = std::jthread([this, running = running_.get()] {
        running->perform();
        QMetaObject::invokeMethod(this, &Background::finish, Qt::QueuedConnection);
    });
}

void Background::finish() {
    running_->thread.join();
    const std::unique_ptr<Running> done = std::move(running_);
    const QPointer<Background> alive(this);
    launchNext();
    if (!done->progress.isCancelled()) {
        if (done->error) {
            emit failed(done->message, done->error);
        } else {
            done->delivery();
        }
    }
    if (alive) {
        announce();
    }
}

void Background::announce() {
    if (announcedBusy_ != isBusy()) {
        announcedBusy_ = !announcedBusy_;
        emit busyChanged(announcedBusy_);
    }
}

} // namespace tidemark
