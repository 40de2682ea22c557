#pragma once

#include "engine/analysis/tune/tuning.h"
#include "ui/common/background.h"
#include "ui/common/view.h"

class QBoxLayout;
class QComboBox;
class QLabel;
class QPlainTextEdit;
class QPushButton;
class QTabWidget;
class QTableWidget;

namespace tidemark {

class TunePlots;

/// What each out-of-orderness would lose and cost, and the chosen one as Flink code.
class TuneView : public View {
    Q_OBJECT

public:
    explicit TuneView(Requests& requests);

    [[nodiscard]] DataTable dataTable() const override;

protected:
    void present(const Snapshot& snapshot) override;
    void themeChanged() override;

private:
    [[nodiscard]] QWidget* makeResults();
    [[nodiscard]] QWidget* makeArrivalChoices();
    [[nodiscard]] QPlainTextEdit* addCodeTab(const QString& id, const QString& title);

    void retune();
    void display();
    void displayProblem(const QString& text);
    void choose(Duration outOfOrderness);

    QComboBox* maxLoss_;
    QPushButton* applyLeast_;
    QLabel* verdict_;
    QTabWidget* tabs_;
    TunePlots* plots_;
    QTableWidget* table_;
    QLabel* advice_;
    QPushButton* applyIdleness_;
    QPlainTextEdit* java_ = nullptr;
    QPlainTextEdit* sql_ = nullptr;
    QWidget* results_;
    QWidget* arrivalChoices_;

    std::weak_ptr<const Run> run_;
    std::optional<Tuning> tuning_;
    std::optional<Duration> chosen_; ///< The point that was clicked. Until one is, the code shows the least.
    Background background_;
};

} // namespace tidemark
