#include "ui/results/cameras/speed_grid_view.h"

#include <QBoxLayout>

namespace tidemark {

SpeedGridView::SpeedGridView(Requests& requests) : ResultView(requests), plot_(new SpeedGridPlot(this)) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(plot_);
    connect(plot_, &SpeedGridPlot::keyChosen, this, &SpeedGridView::chooseKey);
    connect(plot_, &TimePlot::rangeChosen, this, &SpeedGridView::chooseRange);
}

void SpeedGridView::follow(News news) {
    if (news.run) {
        content_.forget();
    }
    struct Frame {
        std::shared_ptr<const SpeedGridContent> content;
        SpeedGrid::Cells unsettled;
        TimePlot::Marks marks;
    };
    background().follow(
        [now = snapshot(), shapes = shapes(), prepared = content_](Progress& progress) {
            const WindowOperator& windows = *now.run->mainWindows();
            const auto content = prepared.get([&] {
                return SpeedGridContent{SpeedGrid(windows, progress), SpeedYardstick(windows, shapes->places()), shapes,
                                        now.zone(),
                                        windows.grid() != nullptr ? std::optional(*windows.grid()) : std::nullopt};
            });
            const Unsettled unsettled = unsettledAt(windows, now.cursor);
            return Frame{content,
                         content->grid.cellsOf(unsettled.rows),
                         {eventTimeAt(*now.run->arrivals, now.cursor), unsettled.settledUntil, unsettled.firedUntil,
                          now.selection}};
        },
        [this](Frame frame) {
            plot_->display(std::move(frame.content), std::move(frame.unsettled), std::move(frame.marks));
        });
}

} // namespace tidemark
