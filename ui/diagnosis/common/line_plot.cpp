#include "ui/diagnosis/common/line_plot.h"

#include "engine/analysis/shared/round_durations.h"
#include "ui/common/strings.h"
#include "ui/common/theme.h"
#include "ui/results/common/cards.h"

#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>

#include <algorithm>
#include <cmath>

namespace tidemark {
namespace {

constexpr double plotHeaderHeight = 26;
constexpr double plotFooterHeight = 20;

LinePlot::Axis axisInSteps(double least, double most, double step, const std::function<QString(double)>& label) {
    const double first = std::floor(std::min(least, 0.0) / step);
    const double last = std::max(first + 1, std::ceil(std::max(most, 0.0) / step));
    QList<LinePlot::Tick> ticks;
    for (int index = 0; index <= last - first; ++index) {
        ticks.append({(first + index) * step, label((first + index) * step)});
    }
    return {first * step, last * step, [ticks](double) { return ticks; }};
}

} // namespace

LinePlot::Axis LinePlot::Axis::ofNumbers(double least, double most, const std::function<QString(double)>& label) {
    const double rough = most > least ? (most - least) / 4 : 1;
    const double power = std::pow(10, std::floor(std::log10(rough)));
    const double multiple = rough <= power ? 1 : rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10;
    return axisInSteps(least, most, multiple * power, label);
}

LinePlot::Axis LinePlot::Axis::ofDurations(double least, double most) {
    const Duration step = roundedUp(Duration(std::llround((std::max(most, 0.0) - std::min(least, 0.0)) / 4)));
    return axisInSteps(least, most, static_cast<double>(step.count()),
                       [](double ms) { return durationText(Duration(std::llround(ms))); });
}

LinePlot::LinePlot(const QString& id, const QString& accessibleName) {
    setObjectName(id);
    setAccessibleName(accessibleName);
    setMouseTracking(true);
    setMinimumSize(120, 70);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void LinePlot::setContent(Content content) {
    content_ = std::move(content);
    labelWidth_ = 0;
    for (const Tick& tick : content_.y.ticks ? content_.y.ticks(height()) : QList<Tick>()) {
        labelWidth_ = std::max(labelWidth_, QFontMetrics(smallFont()).horizontalAdvance(tick.label));
    }
    update();
}

void LinePlot::setMarkers(QList<Marker> markers) {
    content_.markers = std::move(markers);
    update();
}

QRectF LinePlot::plotArea() const {
    return QRectF(rect()).adjusted(std::max(labelWidth_, 30) + 12, plotHeaderHeight, -14, -plotFooterHeight);
}

QPointF LinePlot::pixelOf(QPointF point) const {
    const auto along = [](const Axis& axis, double value) {
        return axis.most > axis.least ? std::clamp((value - axis.least) / (axis.most - axis.least), -50.0, 50.0) : 0.5;
    };
    const QRectF area = plotArea();
    return {area.left() + along(content_.x, point.x()) * area.width(),
            area.bottom() - along(content_.y, point.y()) * area.height()};
}

std::optional<int> LinePlot::pointNear(QPointF pixel) const {
    if (content_.lines.isEmpty() || content_.lines.front().points.isEmpty() ||
        !plotArea().adjusted(-8, -8, 8, 8).contains(pixel)) {
        return {};
    }
    const QList<QPointF>& points = content_.lines.front().points;
    const auto distance = [&](QPointF point) { return std::abs(pixelOf({point.x(), 0}).x() - pixel.x()); };
    return static_cast<int>(std::ranges::min_element(points, {}, distance) - points.begin());
}

void LinePlot::paintAxes(QPainter& painter) const {
    const QRectF area = plotArea();
    painter.setFont(smallFont());
    const double textHeight = painter.fontMetrics().height();
    double top = height() + textHeight;
    for (const Tick& tick : content_.y.ticks(area.height())) {
        const double y = std::round(pixelOf({0, tick.value}).y()) + 0.5;
        if (y + textHeight <= top) {
            top = y;
            painter.setPen(theme().grid);
            painter.drawLine(QPointF(area.left(), y), QPointF(area.right(), y));
            painter.setPen(theme().muted);
            painter.drawText(QRectF(0, y - 10, area.left() - 6, 20), Qt::AlignRight | Qt::AlignVCenter, tick.label);
        }
    }
    double right = -100;
    for (const Tick& tick : content_.x.ticks(area.width())) {
        const double x = pixelOf({tick.value, 0}).x();
        const double half = painter.fontMetrics().horizontalAdvance(tick.label) / 2.0;
        if (x - half >= right + 14 && x + half <= width()) {
            right = x + half;
            painter.drawLine(QPointF(x, area.bottom()), QPointF(x, area.bottom() + 3));
            painter.drawText(QRectF(x - 100, area.bottom() + 3, 200, plotFooterHeight - 3), Qt::AlignCenter,
                             tick.label);
        }
    }
}

bool LinePlot::paintLine(QPainter& painter, const Line& line) const {
    QPainterPath path;
    bool isBroken = true;
    painter.setPen(Qt::NoPen);
    painter.setBrush(line.colour);
    for (const QPointF& point : line.points) {
        if (!std::isnan(point.y())) {
            isBroken ? path.moveTo(pixelOf(point)) : path.lineTo(pixelOf(point));
            if (line.dotted) {
                painter.drawEllipse(pixelOf(point), 2.8, 2.8);
            }
        }
        isBroken = std::isnan(point.y());
    }
    // Wide pens are slow on long jagged lines.
    painter.strokePath(
        path, QPen(line.colour, line.points.size() > 200 ? 1 : 1.6, line.dashed ? Qt::DashLine : Qt::SolidLine));
    return path.elementCount() > 0;
}

void LinePlot::paintMarkers(QPainter& painter) const {
    const QRectF area = plotArea();
    for (const Marker& marker : content_.markers) {
        const double x = pixelOf({marker.x, 0}).x();
        painter.setPen(QPen(marker.colour, 1, marker.label.isEmpty() ? Qt::SolidLine : Qt::DashLine));
        painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()));
    }
    double top = area.top() + 2;
    for (const Marker& marker : content_.markers) {
        if (!marker.label.isEmpty()) {
            QRectF box(0, top, painter.fontMetrics().horizontalAdvance(marker.label) + 8, 16);
            const double centred = pixelOf({marker.x, 0}).x() - box.width() / 2;
            box.moveLeft(std::max(area.left() - 4, std::min(centred, area.right() + 4 - box.width())));
            painter.fillRect(box, theme().surface);
            painter.setPen(marker.colour);
            painter.drawText(box, Qt::AlignCenter, marker.label);
            top += box.height() + 2;
        }
    }
}

void LinePlot::paintEvent(QPaintEvent* /*event*/) {
    if (!content_.x.ticks) {
        return;
    }
    QPainter painter(this);
    painter.fillRect(rect(), theme().surface);
    painter.setRenderHint(QPainter::Antialiasing);
    const QRectF header(6, 0, width() - 12, plotHeaderHeight - 6);
    painter.setFont(strongFont());
    paintElided(painter, header, content_.title, theme().text);
    QList<LegendEntry> legend;
    for (const Line& line : content_.lines) {
        if (!line.label.isEmpty()) {
            legend.append({line.colour, line.label, LegendEntry::Mark::Line});
        }
    }
    std::ranges::sort(legend, {}, &LegendEntry::label);
    paintLegend(painter, header.adjusted(painter.fontMetrics().horizontalAdvance(content_.title) + 10, 0, 0, 0), legend,
                Qt::AlignRight);
    paintAxes(painter);
    painter.setClipRect(plotArea().adjusted(-4, -4, 4, 4));
    paintMarkers(painter);
    bool hasPoints = false;
    for (const Line& line : content_.lines) {
        hasPoints = paintLine(painter, line) || hasPoints;
    }
    painter.setClipping(false);
    if (!hasPoints) {
        paintEmptyState(painter, plotArea(), content_.emptyText);
    }
    if (const auto point = pointer_ ? pointNear(*pointer_) : std::nullopt; point && content_.describe) {
        const double x = pixelOf({content_.lines.front().points[*point].x(), 0}).x();
        painter.setPen(theme().muted);
        painter.drawLine(QPointF(x, plotArea().top()), QPointF(x, plotArea().bottom()));
        const auto [title, detail] = content_.describe(*point);
        paintHoverCard(painter, rect(), *pointer_, title, detail);
    }
}

void LinePlot::mouseMoveEvent(QMouseEvent* event) {
    pointer_ = event->position();
    setCursor(pointNear(*pointer_) ? Qt::PointingHandCursor : Qt::ArrowCursor);
    update();
}

void LinePlot::mouseReleaseEvent(QMouseEvent* event) {
    if (const auto point = pointNear(event->position()); point && event->button() == Qt::LeftButton) {
        emit clicked(*point);
    }
}

void LinePlot::leaveEvent(QEvent* /*event*/) {
    pointer_.reset();
    update();
}

} // namespace tidemark
