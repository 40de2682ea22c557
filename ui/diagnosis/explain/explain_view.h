#pragma once

#include "engine/analysis/explain/story.h"
#include "ui/common/background.h"
#include "ui/common/view.h"

#include <QTimer>

class QBoxLayout;
class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QPushButton;
class QTableWidget;

namespace tidemark {

/// Explains the window or record that was selected last, or else the oldest window that has not fired.
class ExplainView : public View {
    Q_OBJECT

public:
    explicit ExplainView(Requests& requests);

    [[nodiscard]] DataTable dataTable() const override;

protected:
    void present(const Snapshot& snapshot) override;
    void themeChanged() override;

private:
    enum class Subject { Window, Arrival, TypedRecord };

    /// Everything that an answer depends on.
    struct Question {
        std::weak_ptr<const Run> run;
        Subject subject = Subject::Window;
        Selection selection;
        Cursor cursor;
        RecordNumber record = 0;
    };

    struct Answer {
        Story story;
        QString rawText;
        DataTable rows;
    };

    [[nodiscard]] static Answer answerTo(const Question& question, const Run& run);
    [[nodiscard]] static Answer aboutWindow(const Question& question, const Run& run);

    void ask();
    void askAboutTypedRecord();
    void followTheWatermark();
    void display(const Answer& answer);
    void markOutcome(Story::Outcome outcome);
    void displayRemedies(const std::vector<Story::Remedy>& remedies);

    QLineEdit* recordInput_;
    QPushButton* follow_;
    QLabel* headline_;
    QLabel* details_;
    QPushButton* goThere_;
    QBoxLayout* remedies_;
    QPlainTextEdit* rawText_;
    QTableWidget* rows_;

    Question question_;
    Answer shown_;
    QTimer readingTime_; ///< Keeps the text still for long enough to be read while the replay runs.
    Background background_;
};

} // namespace tidemark
