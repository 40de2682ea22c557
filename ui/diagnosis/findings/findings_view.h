#pragma once

#include "ui/common/view.h"

class QBoxLayout;
class QLabel;

namespace tidemark {

/// A card for each of the run's findings.
class FindingsView : public View {
    Q_OBJECT

public:
    explicit FindingsView(Requests& requests);

    [[nodiscard]] DataTable dataTable() const override;

protected:
    void present(const Snapshot& snapshot) override;

private:
    [[nodiscard]] QWidget* makeCard(const Finding& finding, bool isFirst);
    [[nodiscard]] QBoxLayout* makeActions(const Finding& finding, bool isFirst);
    void showMe(const Finding& finding);

    QLabel* status_;
    QBoxLayout* cards_;
    std::shared_ptr<const std::vector<Finding>> shown_;
};

} // namespace tidemark
