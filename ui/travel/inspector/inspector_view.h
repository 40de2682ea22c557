#pragma once

#include "ui/common/background.h"
#include "ui/common/view.h"
#include "ui/travel/inspector/state_model.h"

class QLabel;
class QTabBar;
class QTableView;

namespace tidemark {

class RecordPage;
class StateChart;

/// What a checkpoint would hold at the cursor, a table at a time, above the size of the state over the run.
class InspectorView : public View {
    Q_OBJECT

public:
    explicit InspectorView(Requests& requests);

    [[nodiscard]] DataTable dataTable() const override;

protected:
    void present(const Snapshot& snapshot) override;

private:
    void showTables(std::vector<StateTable> tables, ArrivalTime now);
    void showPage();
    void selectRow(const QModelIndex& index);
    [[nodiscard]] QString titleOf(const StateTable& table) const;

    QTabBar* pages_;
    QLabel* caption_;
    QTableView* table_;
    RecordPage* record_;
    StateChart* chart_;
    StateModel model_;
    Background background_;
    std::weak_ptr<const Run> run_;
    Cursor cursor_;
    std::vector<StateTable> tables_;
    ArrivalTime tablesTime_;
};

} // namespace tidemark
