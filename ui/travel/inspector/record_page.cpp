#include "ui/travel/inspector/record_page.h"

#include "ui/common/strings.h"
#include "ui/common/theme.h"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>

namespace tidemark {

RecordPage::RecordPage(Requests& requests)
    : View(requests), number_(new QLineEdit), place_(plainLabel()), text_(new QPlainTextEdit) {
    setObjectName("recordPage");
    setAccessibleName(tr("Record"));
    number_->setObjectName("recordNumber");
    number_->setAccessibleName(tr("Record number"));
    number_->setPlaceholderText(tr("Record number, from 1"));
    place_->setObjectName("recordPlace");
    place_->setProperty("role", "muted");
    text_->setObjectName("recordText");
    text_->setAccessibleName(tr("The record's text"));
    text_->setReadOnly(true);
    text_->setFont(fixedFont());
    text_->setMinimumHeight(30);
    auto* travel = new QPushButton(tr("Travel there"));
    travel->setObjectName("recordTravel");

    auto* top = new QHBoxLayout;
    top->addWidget(number_, 1);
    top->addWidget(travel);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 4, 8, 6);
    layout->setSpacing(4);
    layout->addLayout(top);
    layout->addWidget(place_);
    layout->addWidget(text_, 1);

    connect(number_, &QLineEdit::returnPressed, this, &RecordPage::lookUpTypedNumber);
    connect(travel, &QPushButton::clicked, this, [this] {
        if (const auto& run = snapshot().run; run && record_.arrival && *record_.arrival < run->arrivals->size()) {
            emit this->requests().seek(run->arrivals->momentOf(*record_.arrival));
        }
    });
    connect(&background_, &Background::failed, this, [this](const QString& message) {
        record_ = {};
        text_->clear();
        place_->setText(message);
    });
}

void RecordPage::present(const Snapshot& snapshot) {
    std::optional<Position> wanted = snapshot.selection.record;
    if (!wanted && snapshot.cursor.arrived > 0) {
        wanted = snapshot.cursor.arrived - 1;
    }
    if (wanted == followed_ && run_.lock() == snapshot.run) {
        return;
    }
    followed_ = wanted;
    run_ = snapshot.run;
    if (!snapshot.run || !wanted || *wanted >= snapshot.run->arrivals->size()) {
        background_.cancel();
        showRecord({});
        return;
    }
    background_.follow(
        [run = snapshot.run, position = *wanted](Progress&) {
            const RecordNumber number = run->recordAt(position);
            return RecordInspection{number, run->dataset->records->fetch(number), position};
        },
        [this](RecordInspection record) { showRecord(std::move(record)); });
}

void RecordPage::lookUpTypedNumber() {
    if (!snapshot().run) {
        return;
    }
    const RecordNumber number = number_->text().remove(',').toULongLong();
    number_->setModified(false);
    background_.start([run = snapshot().run, number](Progress&) { return inspectRecord(*run, number); },
                      [this](RecordInspection record) {
                          if (record.arrival) {
                              Selection selection = snapshot().selection;
                              selection.record = followed_ = record.arrival;
                              selection.window.reset();
                              emit requests().select(selection);
                          }
                          showRecord(std::move(record));
                      });
}

void RecordPage::showRecord(RecordInspection record) {
    constexpr std::size_t mostBytes = 20'000; // Laying out a line of megabytes would freeze the window.
    record_ = std::move(record);
    const RawRecord& raw = record_.raw;
    if (!number_->isModified() || !number_->hasFocus()) {
        number_->setText(record_.number == 0 ? QString() : QString::number(record_.number));
    }
    const bool isTyped = snapshot().scenario->input.inputs.empty();
    const QString place = isTyped ? tr("Kept in the scenario")
                                  : tr("%1, line %2").arg(toQt(raw.file).section('/', -1), countText(raw.line));
    place_->setText(record_.number == 0 ? tr("No record has arrived yet. Type a number to see any.")
                    : record_.arrival   ? place
                                        : tr("%1. It was rejected or skipped.").arg(place));
    QString text = toQt(raw.text) + '\n';
    for (const auto& [name, value] : raw.fields) {
        text += '\n' + toQt(name) + ": " + toQt(value);
    }
    text_->setPlainText(std::cmp_greater(text.size(), mostBytes) ? text.left(mostBytes) + "…" : text);
}

DataTable RecordPage::dataTable() const {
    DataTable table{{tr("Field"), tr("Value")}};
    for (const auto& [name, value] : record_.raw.fields) {
        table.append({toQt(name), toQt(value)});
    }
    return table;
}

} // namespace tidemark
