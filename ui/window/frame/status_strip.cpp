#include "ui/window/frame/status_strip.h"

#include "ui/common/small_widgets.h"
#include "ui/common/strings.h"
#include "ui/common/theme.h"

#include <QBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

namespace tidemark {
namespace {

QString accountsInWords(const Accounts& accounts) {
    QStringList parts{StatusStrip::tr("%1 read").arg(countText(accounts.read))};
    for (const auto& [count, words] : {std::pair{accounts.rejected, StatusStrip::tr("%1 rejected")},
                                       std::pair{accounts.filtered, StatusStrip::tr("%1 filtered")},
                                       std::pair{accounts.late, StatusStrip::tr("%1 late")}}) {
        if (count > 0) {
            parts << words.arg(countText(count));
        }
    }
    parts << StatusStrip::tr("%1 counted").arg(countText(accounts.counted));
    return StatusStrip::tr("Whole run: %1").arg(parts.join(" · "));
}

} // namespace

StatusStrip::StatusStrip(QWidget* parent)
    : QStatusBar(parent), notesButton_(iconButton("info", tr("Notes on this run"))), firstNote_(new ElidedLabel),
      accounts_(new QLabel), progress_(new QWidget), activity_(plainLabel()), bar_(new QProgressBar) {
    setAccessibleName(tr("Status"));
    setSizeGripEnabled(false);
    setContentsMargins(4, 0, 8, 0);
    notesButton_->setObjectName("notes");
    notesButton_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    connect(notesButton_, &QToolButton::clicked, this, &StatusStrip::showNotes);
    auto* notes = new QWidget;
    auto* notesRow = new QHBoxLayout(notes);
    notesRow->setContentsMargins({});
    notesRow->addWidget(notesButton_);
    notesRow->addWidget(firstNote_);
    notes->setMinimumHeight(notesButton_->sizeHint().height());
    notesButton_->hide();
    addWidget(notes, 1);

    activity_->setWordWrap(false);
    activity_->setMaximumWidth(360);
    bar_->setFixedWidth(140);
    bar_->setAccessibleName(tr("Progress"));
    auto* cancel = new QToolButton;
    cancel->setObjectName("cancel");
    cancel->setText(tr("Cancel"));
    giveShortcut(*cancel, tr("Cancel the work under way"), tr("Ctrl+."));
    connect(cancel, &QToolButton::clicked, this, &StatusStrip::cancelRequested);
    auto* progressRow = new QHBoxLayout(progress_);
    progressRow->setContentsMargins({});
    progressRow->addWidget(activity_);
    progressRow->addWidget(bar_);
    progressRow->addWidget(cancel);
    addPermanentWidget(progress_);
    progress_->hide();
    accounts_->setObjectName("accounts");
    addPermanentWidget(accounts_);

    poll_.setInterval(150ms);
    connect(&poll_, &QTimer::timeout, this, &StatusStrip::showProgress);
}

void StatusStrip::present(const Snapshot& snapshot) {
    if (!snapshot.run || shown_.lock() == snapshot.run) {
        return;
    }
    shown_ = snapshot.run;
    notes_.clear();
    for (const auto* notes : {&snapshot.run->notes, &snapshot.run->dataset->notes}) {
        std::ranges::transform(*notes, std::back_inserter(notes_), toQt);
    }
    notes_.removeDuplicates();
    notesButton_->setText(notes_.size() == 1 ? tr("1 note") : tr("%1 notes").arg(notes_.size()));
    giveShortcut(*notesButton_, tr("Notes on this run"), tr("Ctrl+I"));
    notesButton_->setVisible(!notes_.isEmpty());
    firstNote_->setText(notes_.value(0));
    accounts_->setText(accountsInWords(snapshot.run->accounts));
}

void StatusStrip::watch(Background& work) {
    watched_ << &work;
    connect(&work, &Background::busyChanged, this, [this](bool busy) {
        if (busy) {
            poll_.start();
        } else if (progress_->isVisible()) {
            showProgress();
        }
    });
}

void StatusStrip::showProgress() {
    const auto busy = std::ranges::find_if(watched_, &Background::isBusy);
    progress_->setVisible(busy != watched_.end());
    accounts_->setVisible(busy == watched_.end());
    if (busy == watched_.end()) {
        poll_.stop();
        return;
    }
    constexpr int steps = 1000;
    const Progress::Reading reading = (*busy)->reading();
    activity_->setText(reading.activity.empty() ? tr("Working") : toQt(reading.activity));
    bar_->setMaximum(reading.total == 0 ? 0 : steps);
    bar_->setValue(
        reading.total == 0 ? 0 : static_cast<int>(std::min(reading.done, reading.total) * steps / reading.total));
}

void StatusStrip::showNotes() {
    auto* popup = new QFrame(this, Qt::Popup);
    popup->setAttribute(Qt::WA_DeleteOnClose);
    popup->setProperty("role", "card");
    popup->setAccessibleName(tr("Notes on this run"));
    popup->setFixedWidth(520);
    auto* column = new QVBoxLayout(popup);
    column->setSpacing(10);
    for (const QString& note : std::as_const(notes_)) {
        QLabel* label = plainLabel(note);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        column->addWidget(label);
    }
    popup->resize(popup->width(), column->totalHeightForWidth(popup->width()));
    popup->move(notesButton_->mapToGlobal(QPoint(0, -popup->height() - 4)));
    popup->show();
}

} // namespace tidemark
