#pragma once

#include "ui/common/view.h"
#include "ui/results/charts/chart_recipe.h"
#include "ui/results/charts/chart_scene.h"
#include "ui/results/charts/time_plot.h"
#include "ui/results/common/cached_picture.h"

#include <memory>

namespace tidemark {

/// The whole run's final values.
struct ChartContent {
    ChartRecipe recipe;
    Histories samples;
    TimeSpan span;
    TimeZone zone;
    std::optional<WindowGrid> grid;
    bool runningTotals = false;
};

/// Lines over the ends of windows. What has not happened at the cursor is faint, and open windows show what they hold.
class HistoryChart final : public TimePlot {
    Q_OBJECT

public:
    using TimePlot::TimePlot;

    /// `content` may be null. `unsettled` has as many series as it.
    void display(std::shared_ptr<const ChartContent> content, Histories unsettled, Marks marks);
    /// Leaves room at the right of the heading.
    void setCornerWidget(QWidget* widget);

    /// What has happened at the cursor.
    [[nodiscard]] DataTable dataTable() const;
    [[nodiscard]] QRectF plotArea() const override;

protected:
    void paintEvent(QPaintEvent* event) override;
    void click(QPointF position) override;

private:
    struct Reading {
        std::size_t series;
        Sample sample;
    };

    void fitValueAxis();
    [[nodiscard]] QPointF pixelOf(const Sample& sample) const;
    [[nodiscard]] double heightOf(double value) const;
    [[nodiscard]] QString valueText(double value) const;
    [[nodiscard]] std::vector<Sample> happened(std::size_t series) const;
    /// Of the window nearest a point, for each series that has it.
    [[nodiscard]] std::vector<Reading> readingsAt(QPointF position) const;

    void paintFinalValues(QPainter& painter);
    void paintFrame(QPainter& painter) const;
    void paintUnsettled(QPainter& painter) const;
    void paintHover(QPainter& painter, QPointF pointer) const;

    std::shared_ptr<const ChartContent> content_;
    Histories unsettled_;
    double lowest_ = 0;
    double highest_ = 1;
    QWidget* corner_ = nullptr;
    ChartScene scene_;
    CachedPicture finalValues_;
};

} // namespace tidemark
