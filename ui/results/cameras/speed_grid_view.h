#pragma once

#include "ui/results/cameras/speed_grid_plot.h"
#include "ui/results/common/result_view.h"

namespace tidemark {

class SpeedGridView final : public ResultView {
    Q_OBJECT

public:
    explicit SpeedGridView(Requests& requests);

    [[nodiscard]] DataTable dataTable() const override { return plot_->dataTable(); }

protected:
    void follow(News news) override;
    void clear() override { plot_->display(nullptr, {}, {}); }

private:
    SpeedGridPlot* plot_;
    Prepared<SpeedGridContent> content_;
};

} // namespace tidemark
