#include "ui/window/timeline/timeline_picture.h"

#include "ui/common/theme.h"

#include <QPainter>

#include <algorithm>

namespace tidemark {

TimelinePicture::TimelinePicture(const Run& run, std::span<const Stall> stalls, const TimeAxis& axis, const QRect& plot,
                                 qreal ratio)
    : plot_(plot), pixmap_(plot.size() * ratio) {
    for (int x = 0; x <= plot.width(); ++x) {
        const ArrivalTime edge{axis.timeAt(plot.left() + x)};
        before_.push_back(activityAt(run, run.arrivals->cursorAt(x < plot.width() ? edge - 1ms : edge)));
    }
    pixmap_.setDevicePixelRatio(ratio);
    pixmap_.fill(Qt::transparent);
    QPainter painter(&pixmap_);
    constexpr int markHeight = 6;
    const int recordsHeight = plot.height() - markHeight - 2;
    paintRecords(painter, recordsHeight);

    double paintedTo = 0;
    for (const Stall& stall : stalls) {
        const double left = std::max(paintedTo, axis.pixelOf(stall.begin.time.ms) - plot.left());
        const double right = std::min<double>(plot.width(), axis.pixelOf(stall.end.time.ms) - plot.left());
        if (right > left) {
            paintedTo = std::max(right, left + 1);
            painter.fillRect(QRectF(left, 0, paintedTo - left, recordsHeight), withAlpha(theme().warning, 0.16));
            painter.fillRect(QRectF(left, 0, paintedTo - left, 2), theme().warning);
        }
    }
    for (int x = 0; x < plot.width(); ++x) {
        const Activity here = before_[x + 1] - before_[x];
        if (here.firings > 0) {
            painter.fillRect(std::min(x, plot.width() - 2), recordsHeight + 2, 2, markHeight, theme().fired);
        }
        if (here.late > 0) {
            painter.fillRect(std::min(x, plot.width() - 2), recordsHeight - markHeight, 2, markHeight, theme().late);
        }
    }
}

void TimelinePicture::paintRecords(QPainter& painter, int height) const {
    std::uint64_t most = 2;
    for (int x = 0; x < plot_.width(); ++x) {
        most = std::max(most, before_[x + 1].records - before_[x].records);
    }
    const QColor colour = mixed(theme().surface, theme().record, most < 4 ? 1 : 0.6);
    for (int x = 0; x < plot_.width(); ++x) {
        if (const std::uint64_t records = before_[x + 1].records - before_[x].records; records > 0) {
            const int bar = std::max(2, static_cast<int>(records * (height - 3) / most));
            painter.fillRect(x, height - bar, most < 4 ? 2 : 1, bar, colour);
        }
    }
}

void TimelinePicture::paint(QPainter& painter, double cursorX) const {
    painter.drawPixmap(plot_.topLeft(), pixmap_);
    QRectF future = plot_;
    future.setLeft(std::clamp<double>(cursorX + 1, future.left(), future.right()));
    painter.fillRect(future, withAlpha(theme().surface, 0.5));
}

Activity TimelinePicture::between(int left, int right) const {
    const auto edge = [this](int x) { return before_[std::clamp(x - plot_.left(), 0, plot_.width())]; };
    return edge(right) - edge(left);
}

} // namespace tidemark
