#pragma once

#include "ui/results/base/result_view.h"
#include "ui/results/cameras/speed_grid_plot.h"

namespace tidemark {

class SpeedGridView final : public ResultView {
    Q_OBJECT

public:
    explicit SpeedGridView(Requests& requests);

    [[nodiscard]] DataTable dataTable() const override { return plot_->dataTable(); }

protected:
    void follow(News news) override;
    void clear() override { plot_->display(nullptr, {}, {}); }
    void extendMenu(QMenu& menu, QPoint position) override;

private:
    SpeedGridPlot* plot_;
    Prepared<SpeedGridContent> content_;
};

} // namespace tidemark
