#pragma once

#include "ui/common/view.h"
#include "ui/travel/sandbox/sandbox_model.h"

class QCheckBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QSpinBox;
class QTableView;

namespace tidemark {

/// Records typed by hand, and a clock that moves only when it is told to.
class SandboxView : public View {
    Q_OBJECT

public:
    explicit SandboxView(Requests& requests);

    [[nodiscard]] DataTable dataTable() const override;

protected:
    void present(const Snapshot& snapshot) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    [[nodiscard]] QWidget* buildInvitation();
    [[nodiscard]] QLayout* buildEntry();
    [[nodiscard]] QLayout* buildClock();
    void buildTable();
    void fitRows();

    /// Applies an edit and shows the end of the new run, or says beside the entry why it is refused.
    bool apply(const QString& label, const std::function<void(Scenario&)>& edit);
    void addTypedRecords();
    void editRecord(int row, int column, const QString& text);
    void removeSelectedRecords();
    void moveClock(const QString& time);
    void selectRecord(const QModelIndex& index);

    SandboxModel model_;
    QWidget* invitation_ = nullptr;
    QWidget* editor_;
    QTableView* table_;
    QPlainTextEdit* entry_;
    QSpinBox* shard_;
    QLineEdit* clock_;
    QCheckBox* follows_;
    QCheckBox* ended_;
    QLabel* problem_;
    std::weak_ptr<const Run> run_;
    bool wantsEnd_ = false;
};

} // namespace tidemark
