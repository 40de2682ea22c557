#pragma once

#include "engine/analysis/travel/inspection.h"
#include "ui/common/background.h"
#include "ui/common/view.h"

class QLabel;
class QLineEdit;
class QPlainTextEdit;

namespace tidemark {

/// A record as it stands in the input: the selected one, one asked for by number, or else the last to arrive.
class RecordPage : public View {
    Q_OBJECT

public:
    explicit RecordPage(Requests& requests);

    [[nodiscard]] DataTable dataTable() const override;

protected:
    void present(const Snapshot& snapshot) override;

private:
    void lookUpTypedNumber();
    void showRecord(RecordInspection record);

    QLineEdit* number_;
    QLabel* place_;
    QPlainTextEdit* text_;
    Background background_;
    std::weak_ptr<const Run> run_;
    std::optional<Position> followed_;
    RecordInspection record_;
};

} // namespace tidemark
