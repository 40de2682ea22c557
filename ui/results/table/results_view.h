#pragma once

#include "ui/common/view.h"
#include "ui/results/table/results_model.h"

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QTableView;

namespace tidemark {

/// Each of a run's outputs as a table to sort and filter. Rows that have not been emitted at the cursor are faint.
class ResultsView final : public View {
    Q_OBJECT

public:
    explicit ResultsView(Requests& requests);

    /// The rows on screen.
    [[nodiscard]] DataTable dataTable() const override;

protected:
    void present(const Snapshot& snapshot) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void layOut();
    void connectControls();
    void offerOutputs(const Run& run);
    void forgetQuery();
    void buildIndex();
    void adopt(const std::shared_ptr<const Run>& run, std::size_t output, std::shared_ptr<const TableIndex> index);
    void followCursor();
    void showStatus(const QString& text, bool isError = false);
    void fetchVisible();
    void fitColumns();
    void choose(const QModelIndex& cell);
    [[nodiscard]] int visibleRows() const;

    QComboBox* output_;
    QLineEdit* filter_;
    QCheckBox* follow_;
    QCheckBox* onlyKey_;
    QLabel* status_;
    QTableView* table_;
    ResultsModel* model_;

    std::weak_ptr<const Run> run_;
    Cursor cursor_;
    unsigned opening_ = 0;
    bool columnsFitted_ = false;
    std::shared_ptr<const TableIndex> index_; ///< Null while that of the current run and query is being made.
    Background indexer_;
    Background follower_;
};

} // namespace tidemark
