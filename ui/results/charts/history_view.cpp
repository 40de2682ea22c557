#include "ui/results/charts/history_view.h"

#include "engine/replay/bulk.h"

#include <QBoxLayout>

namespace tidemark {
namespace {

TimeSpan spanOfChart(const Run& run, const WindowOperator& windows) {
    const WindowSpec& spec = windows.task().spec;
    if (spec.kind == WindowSpec::Kind::None) {
        const Bulk bulk = bulkOfArrivalTimes(*run.arrivals);
        return {bulk.firstMs, std::max(bulk.lastMs, bulk.firstMs + 1)};
    }
    const Bulk bulk = bulkOfEventTimes(*run.arrivals);
    const WindowGrid* grid = windows.grid();
    return {bulk.firstMs, grid != nullptr
                              ? std::max(bulk.lastMs + 1, (*grid)[grid->lastStartingBy({bulk.lastMs})].end.ms)
                              : bulk.lastMs + spec.size.count()};
}

ChartContent contentOfChart(const Run& run, ChartRecipe recipe, Progress& progress) {
    const WindowOperator& windows = *run.windows.at(recipe.operatorIndex);
    recipe.dictionary = windows.task().keys.dictionary;
    Histories samples = finalHistories(windows, recipe.plan, progress);
    return {std::move(recipe),
            std::move(samples),
            spanOfChart(run, windows),
            run.zone(),
            windows.grid() != nullptr ? std::optional(*windows.grid()) : std::nullopt,
            windows.task().spec.kind == WindowSpec::Kind::None};
}

} // namespace

HistoryView::HistoryView(Requests& requests) : ResultView(requests), chart_(new HistoryChart(this)) {
    chart_->setAccessibleName(tr("Chart over time"));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(chart_);
    connect(chart_, &TimePlot::windowChosen, this, &HistoryView::chooseWindow);
    connect(chart_, &TimePlot::rangeChosen, this, &HistoryView::chooseRange);
}

void HistoryView::clear() {
    recentKeys_.clear();
    chart_->display(nullptr, {}, {});
}

void HistoryView::noteSelectedKey() {
    constexpr std::size_t mostKeys = 3;
    const std::optional<std::string>& key = snapshot().selection.key;
    if (!key) {
        recentKeys_.clear();
    } else if (std::ranges::find(recentKeys_, *key) == recentKeys_.end()) {
        recentKeys_.erase(recentKeys_.begin(), recentKeys_.begin() + (recentKeys_.size() == mostKeys ? 1 : 0));
        recentKeys_.push_back(*key);
    }
}

void HistoryView::follow(News news) {
    if (news.run || news.key) {
        noteSelectedKey();
        recipe_ = recipe();
        content_.forget();
    }
    struct Frame {
        std::shared_ptr<const ChartContent> content;
        Histories unsettled;
        TimePlot::Marks marks;
    };
    background().follow(
        [now = snapshot(), shapes = shapes(), recipe = recipe_, prepared = content_](Progress& progress) {
            const Run& run = *now.run;
            const auto content =
                prepared.get([&] { return contentOfChart(run, recipe(run, shapes->places()), progress); });
            const WindowOperator& windows = *run.windows[content->recipe.operatorIndex];
            const Unsettled unsettled = unsettledAt(windows, now.cursor);
            return Frame{
                content,
                historiesOf(windows, content->recipe.plan, unsettled.rows, now.cursor),
                {content->runningTotals ? EventTime{now.cursor.time.ms} : eventTimeAt(*run.arrivals, now.cursor),
                 unsettled.settledUntil, unsettled.firedUntil, now.selection}};
        },
        [this](Frame frame) {
            chart_->display(std::move(frame.content), std::move(frame.unsettled), std::move(frame.marks));
        });
}

} // namespace tidemark
