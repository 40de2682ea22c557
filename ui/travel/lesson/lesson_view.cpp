#include "ui/travel/lesson/lesson_view.h"

#include "ui/common/strings.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>

#include <algorithm>

namespace tidemark {
namespace {

QPushButton* lessonButton(const QString& id, const QString& text) {
    auto* button = new QPushButton(text);
    button->setObjectName(id);
    return button;
}

} // namespace

LessonView::LessonView(Requests& requests)
    : View(requests), lessons_(new QComboBox), text_(plainLabel()), note_(plainLabel()), place_(new QLabel),
      back_(lessonButton("lessonBack", tr("&Back"))), next_(lessonButton("lessonNext", tr("&Next"))),
      cure_(lessonButton("lessonCure", {})) {
    lessons_->setObjectName("lessonChoice");
    lessons_->setAccessibleName(tr("Lesson"));
    lessons_->setPlaceholderText(tr("Choose a lesson"));
    lessons_->setMaxVisibleItems(static_cast<int>(allLessons().size()));
    lessons_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    for (const LessonEntry& lesson : allLessons()) {
        lessons_->addItem(QString("%1. %2").arg(lessons_->count() + 1).arg(toQt(lesson.title)));
    }
    QFont reading = font();
    reading.setPointSizeF(reading.pointSizeF() * 1.15);
    text_->setObjectName("lessonText");
    text_->setFont(reading);
    text_->setAlignment(Qt::AlignTop);
    text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    note_->setObjectName("lessonNote");
    note_->setProperty("role", "warning");
    note_->setText(tr("You have changed this scenario, so the text may no longer fit."));
    place_->setProperty("role", "muted");
    next_->setProperty("role", "primary");
    cure_->setAccessibleName(tr("Apply or undo the lesson's cure"));

    auto* page = new QScrollArea;
    page->setAccessibleName(tr("The lesson's text"));
    page->setWidgetResizable(true);
    page->setBackgroundRole(QPalette::Base);
    page->setWidget(text_);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(back_);
    buttons->addWidget(place_, 1, Qt::AlignCenter);
    buttons->addWidget(next_);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(lessons_);
    layout->addWidget(page, 1);
    layout->addWidget(note_);
    layout->addWidget(cure_);
    layout->addLayout(buttons);

    connect(lessons_, &QComboBox::activated, this, &LessonView::open);
    connect(back_, &QPushButton::clicked, this, &LessonView::goBack);
    connect(next_, &QPushButton::clicked, this, &LessonView::goOn);
    connect(cure_, &QPushButton::clicked, this, &LessonView::applyOrUndoCure);
    showPage({});
}

int LessonView::lessonIndex() const {
    return guide_ ? static_cast<int>(guide_->lesson - allLessons().data()) : -1;
}

void LessonView::present(const Snapshot& snapshot) {
    if (run_.lock() != snapshot.run || !snapshot.run) {
        run_ = snapshot.run;
        guide_ = snapshot.run ? guideTo(snapshot.run->scenario.annotations.lesson, *snapshot.run) : std::nullopt;
        lessons_->setCurrentIndex(lessonIndex());
    }
    showPage(snapshot.cursor);
}

void LessonView::showPage(Cursor cursor) {
    using enum LessonGuide::Variant;
    for (QWidget* widget : std::initializer_list<QWidget*>{back_, next_, place_}) {
        widget->setVisible(guide_.has_value());
    }
    note_->setVisible(guide_ && guide_->variant == Altered);
    if (!guide_) {
        cure_->hide();
        text_->setText(
            tr("Each lesson is a small scenario with a few sentences that follow the cursor. Choose one above."));
        return;
    }
    const std::size_t page = guide_->pageAt(cursor);
    const bool isLast = page + 1 == guide_->pages.size();
    const std::optional<LessonCure>& cure = guide_->lesson->cure;
    const bool offersCure = guide_->variant == Original && cure;
    text_->setText(toQt(guide_->pages[page].text));
    place_->setText(tr("%1 of %2").arg(page + 1).arg(guide_->pages.size()));
    back_->setEnabled(cursor > guide_->moments.front());
    next_->setText(isLast ? tr("&Next lesson") : tr("&Next"));
    next_->setEnabled(!isLast || lessonIndex() + 1 < lessons_->count());
    cure_->setText(offersCure ? tr("&Cure: %1").arg(toQt(cure->label)) : tr("Back to the &original"));
    cure_->setVisible(offersCure || guide_->variant != Original);
}

void LessonView::open(int index) {
    const LessonEntry& lesson = allLessons()[index];
    lessons_->setCurrentIndex(lessonIndex()); // Until it has opened: the person may yet keep their unsaved changes.
    emit requests().openScenario(openLesson(lesson.name), toQt(lesson.title));
}

void LessonView::goBack() {
    emit requests().pause();
    emit requests().seek(guide_ -> moments[std::max<std::size_t>(1, guide_->pageAt(snapshot().cursor)) - 1]);
}

void LessonView::goOn() {
    const std::size_t page = guide_->pageAt(snapshot().cursor) + 1;
    if (page == guide_->pages.size()) {
        open(lessonIndex() + 1);
        return;
    }
    emit requests().pause();
    emit requests().seek(guide_ -> moments[page]);
}

void LessonView::applyOrUndoCure() {
    emit requests().pause();
    emit requests().seek(guide_ -> moments.front());
    if (guide_->variant == LessonGuide::Variant::Original) {
        emit requests().change(guide_ -> lesson->cure->changes);
        return;
    }
    emit requests().edit(tr("restoring the lesson"), [this](Scenario& scenario) {
        Annotations annotations = std::move(scenario.annotations);
        scenario = openLesson(guide_->lesson->name);
        scenario.annotations = std::move(annotations);
    });
}

DataTable LessonView::dataTable() const {
    DataTable table{{tr("Arrival time"), tr("Text")}};
    for (std::size_t page = 0; guide_ && page < guide_->pages.size(); ++page) {
        table.append({timeText(guide_->moments[page].time.ms, snapshot().zone()), toQt(guide_->pages[page].text)});
    }
    return table;
}

} // namespace tidemark
