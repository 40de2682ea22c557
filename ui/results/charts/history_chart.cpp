#include "ui/results/charts/history_chart.h"

#include "ui/common/painting.h"
#include "ui/common/strings.h"
#include "ui/common/theme.h"
#include "ui/results/common/cards.h"
#include "ui/results/common/colour_scale.h"
#include "ui/results/common/standing_text.h"

#include <QAreaSeries>
#include <QBoxLayout>
#include <QLineSeries>
#include <QPainter>

namespace tidemark {
namespace {

constexpr double chartHeadingHeight = 26;
constexpr double chartLineWidth = 1.5;

/// How many equal steps give round values on an axis of this length.
int roundStepsIn(double length) {
    const long digits = std::lround(length / std::pow(10, std::floor(std::log10(length)) - 1));
    return digits % 15 == 0 ? 3 : digits % 20 == 0 ? 4 : 5;
}

QLineSeries* lineThrough(const std::vector<Sample>& samples, TimeSpan span) {
    QList<QPointF> points;
    for (const Sample& sample : samples) {
        if (span.contains(sample.window.end.ms)) {
            points << QPointF(static_cast<double>(sample.window.end.ms - span.begin), sample.value);
        }
    }
    auto* line = new QLineSeries;
    line->replace(points);
    return line;
}

QAreaSeries* areaUnder(QLineSeries* line, const QColor& colour) {
    auto* area = new QAreaSeries(line);
    line->setParent(area);
    QLinearGradient fade(0, 0, 0, 1);
    fade.setCoordinateMode(QGradient::ObjectBoundingMode);
    fade.setStops({{0, withAlpha(colour, 0.42)}, {1, withAlpha(colour, 0.04)}});
    area->setBrush(fade);
    area->setPen(QPen(Qt::NoPen));
    return area;
}

} // namespace

void HistoryChart::display(std::shared_ptr<const ChartContent> content, Histories unsettled, Marks marks) {
    if (content_ != content) {
        content_ = std::move(content);
        finalValues_.invalidate();
        if (content_) {
            span_ = content_->span;
            zone_ = content_->zone;
            grid_ = content_->grid;
            fitValueAxis();
            setAccessibleDescription(content_->recipe.heading);
        }
    }
    unsettled_ = std::move(unsettled);
    marks_ = std::move(marks);
    update();
}

void HistoryChart::setCornerWidget(QWidget* widget) {
    corner_ = widget;
    widget->setFont(smallFont());
    widget->setMaximumHeight(22);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 2, 6, 0);
    column->addWidget(widget, 0, Qt::AlignRight | Qt::AlignTop);
}

void HistoryChart::fitValueAxis() {
    std::vector<double> values{0, content_->recipe.limit.value_or(0)};
    for (const std::vector<Sample>& samples : content_->samples) {
        for (const Sample& sample : samples) {
            if (span_.contains(sample.window.end.ms)) {
                values.push_back(sample.value);
            }
        }
    }
    std::ranges::sort(values);
    const double low = values.front();
    const double high =
        content_->recipe.cutsOutliers ? std::min(values.back(), 2 * values[values.size() * 95 / 100]) : values.back();
    lowest_ = low < 0 ? -roundedUp(-1.02 * low) : 0;
    highest_ = high > 0 ? roundedUp(1.02 * high) : low < 0 ? 0 : 1;
}

QRectF HistoryChart::plotArea() const {
    return QRectF(rect()).adjusted(42, chartHeadingHeight + 4, -10, -20);
}

double HistoryChart::heightOf(double value) const {
    const QRectF plot = plotArea();
    return plot.bottom() - plot.height() * std::clamp((value - lowest_) / (highest_ - lowest_), -1.0, 2.0);
}

QPointF HistoryChart::pixelOf(const Sample& sample) const {
    return {axis().pixelOf(sample.window.end.ms), heightOf(sample.value)};
}

QString HistoryChart::valueText(double value) const {
    return content_->recipe.inCents ? StandingText::dollars(value) : StandingText::number(value);
}

std::vector<Sample> HistoryChart::happened(std::size_t series) const {
    std::vector<Sample> samples;
    std::ranges::copy_if(content_->samples[series], std::back_inserter(samples),
                         [&](const Sample& sample) { return sample.window.end <= marks_.settledUntil; });
    samples.insert(samples.end(), unsettled_[series].begin(), unsettled_[series].end());
    return samples;
}

void HistoryChart::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    if (!content_ || std::ranges::all_of(content_->samples, &std::vector<Sample>::empty)) {
        painter.fillRect(rect(), theme().surface);
        paintEmptyState(painter, rect(), content_ ? content_->recipe.whenEmpty : QString());
        return;
    }
    finalValues_.paint(painter, *this, [this](QPainter& inner) {
        paintFrame(inner);
        paintFinalValues(inner);
    });
    paintVeil(painter, 0.78);
    paintMarks(painter);
    paintUnsettled(painter);
    if (const std::optional<QPointF> pointer = hoveredPoint()) {
        paintHover(painter, *pointer);
    }
}

void HistoryChart::paintFrame(QPainter& painter) const {
    const ChartRecipe& recipe = content_->recipe;
    const QRectF plot = plotArea();
    painter.fillRect(rect(), theme().surface);
    painter.setFont(smallFont());
    axis().paint(painter, {plot.left(), plot.bottom() + 2, plot.width(), 16}, plot);
    const int steps = plot.height() > 140 ? roundStepsIn(highest_ - lowest_) : 2;
    for (int step = 0; step <= steps; ++step) {
        const double value = lowest_ + (highest_ - lowest_) * step / steps;
        const double y = std::round(heightOf(value));
        painter.setPen(theme().grid);
        painter.drawLine(QLineF(plot.left(), y, plot.right(), y));
        paintElided(painter, {0, y - 8, plot.left() - 6, 16},
                    recipe.inCents ? '$' + compactNumber(value / 100) : compactNumber(value), theme().muted,
                    Qt::AlignRight);
    }
    QList<LegendEntry> legend;
    for (qsizetype series = 0; recipe.names.size() > 1 && series < recipe.names.size(); ++series) {
        legend << LegendEntry{theme().category(series),
                              painter.fontMetrics().elidedText(recipe.names[series], Qt::ElideRight, 130),
                              LegendEntry::Mark::Line};
    }
    if (recipe.limit) {
        painter.setPen(QPen(theme().muted, 0, Qt::DashLine));
        painter.drawLine(QLineF(plot.left(), heightOf(*recipe.limit), plot.right(), heightOf(*recipe.limit)));
    }
    const QRectF strip(
        10, 0, width() - 20 - (corner_ != nullptr && !corner_->isHidden() ? corner_->sizeHint().width() + 4 : 0),
        chartHeadingHeight);
    const double headingWidth = std::min(painter.fontMetrics().horizontalAdvance(recipe.heading) + 14.0,
                                         strip.width() - (legend.isEmpty() ? 0 : 100));
    paintElided(painter, {strip.topLeft(), QSizeF(headingWidth, strip.height())}, recipe.heading, theme().muted);
    paintLegend(painter, strip.adjusted(headingWidth, 0, 0, 0), legend, Qt::AlignRight);
}

void HistoryChart::paintFinalValues(QPainter& painter) {
    scene_.reset({0, lowest_, static_cast<double>(span_.length()), highest_ - lowest_});
    for (std::size_t series = 0; series < content_->samples.size(); ++series) {
        const QColor colour = theme().category(series);
        if (content_->samples.size() == 1) {
            scene_.add(areaUnder(lineThrough(content_->samples[series], span_), colour));
        }
        QLineSeries* line = lineThrough(content_->samples[series], span_);
        line->setPen(QPen(colour, chartLineWidth));
        line->setPointsVisible(line->count() * 12 < plotArea().width());
        line->setMarkerSize(2.5);
        scene_.add(line);
    }
    scene_.paint(painter, plotArea());
}

void HistoryChart::paintUnsettled(QPainter& painter) const {
    painter.save();
    painter.setClipRect(plotArea().adjusted(-4, -4, 4, 4));
    painter.setRenderHint(QPainter::Antialiasing);
    for (std::size_t series = 0; series < unsettled_.size(); ++series) {
        const std::vector<Sample> samples = happened(series);
        if (samples.empty()) {
            continue;
        }
        // Fired windows that late records may still change are drawn solid, and open ones dotted.
        QPolygonF fired;
        QPolygonF open;
        for (std::size_t index = samples.size() - std::min(samples.size(), unsettled_[series].size() + 1);
             index < samples.size(); ++index) {
            (samples[index].window.end <= marks_.firedUntil ? fired : open) << pixelOf(samples[index]);
        }
        if (!fired.isEmpty()) {
            open.prepend(fired.last());
        }
        const QColor colour = theme().category(series);
        painter.setPen(QPen(colour, 0));
        painter.drawPolyline(fired);
        painter.setPen(QPen(colour, 0, Qt::DotLine));
        painter.drawPolyline(open);
        painter.setPen(QPen(colour, chartLineWidth));
        painter.setBrush(samples.back().window.end <= marks_.firedUntil ? colour : theme().surface);
        painter.drawEllipse(pixelOf(samples.back()), 3, 3);
    }
    painter.restore();
}

std::vector<HistoryChart::Reading> HistoryChart::readingsAt(QPointF position) const {
    constexpr double reach = 40;
    std::vector<Reading> readings;
    const auto distanceTo = [&](const Sample& sample) { return std::abs(pixelOf(sample).x() - position.x()); };
    for (std::size_t series = 0; series < unsettled_.size(); ++series) {
        if (const std::vector<Sample> samples = happened(series); !samples.empty()) {
            readings.push_back({series, std::ranges::min(samples, {}, distanceTo)});
        }
    }
    double least = reach;
    for (const Reading& reading : readings) {
        least = std::min(least, distanceTo(reading.sample));
    }
    std::erase_if(readings, [&](const Reading& reading) { return distanceTo(reading.sample) > least; });
    return readings;
}

void HistoryChart::paintHover(QPainter& painter, QPointF pointer) const {
    const std::vector<Reading> readings = readingsAt(pointer);
    if (readings.empty()) {
        return;
    }
    const ChartRecipe& recipe = content_->recipe;
    QStringList lines;
    painter.setRenderHint(QPainter::Antialiasing);
    for (const auto& [series, sample] : readings) {
        painter.setPen(QPen(theme().surface, 1.5));
        painter.setBrush(theme().category(series));
        painter.drawEllipse(pixelOf(sample), 4, 4);
        const QString line = tr("%1: %2").arg(recipe.names[static_cast<qsizetype>(series)], valueText(sample.value));
        lines << (recipe.remark ? tr("%1 (%2)").arg(line, recipe.remark(sample)) : line);
    }
    const Window& window = readings.front().sample.window;
    if (window.end > marks_.firedUntil) {
        lines << tr("This window has not fired yet.");
    }
    paintHoverCard(painter, rect(), pointer,
                   content_->runningTotals ? timeText(window.end.ms, zone_)
                                           : spanText(window.start.ms, window.end.ms, zone_),
                   lines.join('\n'));
}

void HistoryChart::click(QPointF position) {
    const std::vector<Reading> readings = content_ ? readingsAt(position) : std::vector<Reading>();
    if (readings.empty() || content_->runningTotals) {
        return;
    }
    const auto [series, sample] = std::ranges::min(
        readings, {}, [&](const Reading& each) { return std::abs(pixelOf(each.sample).y() - position.y()); });
    const ChartRecipe& recipe = content_->recipe;
    std::optional<std::string> key;
    if (sample.best != noKey) {
        key = (*recipe.dictionary)[sample.best];
    } else if (series < recipe.keys.size()) {
        key = recipe.keys[series];
    }
    emit windowChosen(sample.window, key);
}

DataTable HistoryChart::dataTable() const {
    DataTable table{{tr("Series"), tr("Window end"), tr("Value"), tr("Records"), tr("Fired")}};
    for (std::size_t series = 0; series < unsettled_.size(); ++series) {
        const ChartRecipe& recipe = content_->recipe;
        for (const Sample& sample : happened(series)) {
            table << QStringList{sample.best != noKey ? toQt((*recipe.dictionary)[sample.best])
                                                      : recipe.names[static_cast<qsizetype>(series)],
                                 toQt(zone_.format(sample.window.end.ms)),
                                 QString::number(recipe.inCents ? sample.value / 100 : sample.value, 'g', 12),
                                 QString::number(sample.records),
                                 sample.window.end <= marks_.firedUntil ? tr("yes") : tr("no")};
        }
    }
    return table;
}

} // namespace tidemark
