#include "ui/results/charts/time_plot.h"

#include "ui/common/theme.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>

namespace tidemark {

TimePlot::TimePlot(QWidget* parent) : QWidget(parent) {
    setMouseTracking(true);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setMinimumSize(160, 80);
}

void TimePlot::paintVeil(QPainter& painter, double opacity) const {
    QRectF future = plotArea();
    future.setLeft(std::clamp(axis().pixelOf(marks_.settledUntil.ms), future.left(), future.right()));
    painter.fillRect(future.toAlignedRect(), withAlpha(theme().surface, opacity));
}

void TimePlot::paintMarks(QPainter& painter) const {
    const QRectF plot = plotArea();
    const TimeAxis times = axis();
    painter.save();
    painter.setClipRect(plot.adjusted(-1, 0, 1, 0), Qt::IntersectClip);
    painter.setRenderHint(QPainter::Antialiasing, false);
    const std::optional<Window> dragged = draggedRange();
    if (const auto chosen = dragged                  ? dragged
                            : marks_.selection.range ? marks_.selection.range
                                                     : marks_.selection.window) {
        const QRectF band(QPointF(times.pixelOf(chosen->start.ms), plot.top() - 1),
                          QPointF(times.pixelOf(chosen->end.ms), plot.bottom() + 1));
        painter.setPen(QPen(withAlpha(theme().accent, 0.7), 0));
        painter.setBrush(withAlpha(theme().accent, 0.14));
        painter.drawRect(band);
    }
    if (marks_.now) {
        const double x = times.pixelOf(marks_.now->ms);
        painter.setPen(QPen(withAlpha(theme().cursor, 0.7), 0));
        painter.drawLine(QLineF(x, plot.top(), x, plot.bottom()));
    }
    painter.restore();
}

std::optional<QPointF> TimePlot::hoveredPoint() const {
    return pointer_ && plotArea().contains(*pointer_) && !draggedRange() ? pointer_ : std::nullopt;
}

std::optional<Window> TimePlot::draggedRange() const {
    if (!pressedAt_ || !pointer_ || std::abs(pointer_->x() - pressedAt_->x()) < QApplication::startDragDistance()) {
        return std::nullopt;
    }
    const auto timeAt = [&](QPointF point) {
        return EventTime{std::clamp(axis().timeAt(point.x()), span_.begin, span_.end - 1)};
    };
    const auto [first, last] = std::minmax({timeAt(*pressedAt_), timeAt(*pointer_)});
    if (!grid_) {
        return Window{first, last + 1ms};
    }
    return Window{(*grid_)[grid_->lastStartingBy(first)].start, (*grid_)[grid_->firstEndingAfter(last)].end};
}

void TimePlot::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton) {
        pointer_ = pressedAt_ = event->position();
    }
}

void TimePlot::mouseMoveEvent(QMouseEvent* event) {
    pointer_ = event->position();
    update();
}

void TimePlot::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton || !pressedAt_) {
        return;
    }
    pointer_ = event->position();
    const std::optional<Window> range = draggedRange();
    pressedAt_.reset();
    if (range || marks_.selection.range) { // A click lets go of a range.
        emit rangeChosen(range);
    } else {
        click(event->position());
    }
    update();
}

void TimePlot::leaveEvent(QEvent* /*event*/) {
    pointer_.reset();
    update();
}

} // namespace tidemark
