#pragma once

#include "engine/analysis/compare/comparison.h"
#include "ui/common/background.h"
#include "ui/common/view.h"

class QLabel;
class QPushButton;
class QTabWidget;
class QTableWidget;

namespace tidemark {

class DifferenceMap;
class LinePlot;

/// A pinned run, A, beside the current one, B.
class CompareView : public View {
    Q_OBJECT

public:
    explicit CompareView(Requests& requests);

    [[nodiscard]] DataTable dataTable() const override;

protected:
    void present(const Snapshot& snapshot) override;
    void themeChanged() override;

private:
    [[nodiscard]] QWidget* makeResults();

    void pin(std::shared_ptr<const Run> run);
    void recompare();
    void display();
    void displayMap();
    void displayHint(const QString& text);
    void selectWindow();

    QPushButton* pin_;
    QPushButton* unpin_;
    QLabel* verdict_;
    QTabWidget* tabs_;
    QTableWidget* figures_;
    QTableWidget* windows_;
    DifferenceMap* map_;
    QList<LinePlot*> plots_; ///< By ComparedQuantity.
    QWidget* results_ = nullptr;

    std::shared_ptr<const Run> pinned_;
    std::weak_ptr<const Run> current_;
    std::optional<Window> mappedWindow_;
    std::optional<Comparison> comparison_;
    Background background_;
};

} // namespace tidemark
