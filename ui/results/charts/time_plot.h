#pragma once

#include "engine/operators/window.h"
#include "ui/common/snapshot.h"
#include "ui/common/time_axis.h"

#include <QWidget>

#include <optional>

namespace tidemark {

/// A plot over event time, with the cursor and the selected window or range. Dragging across it chooses a range.
class TimePlot : public QWidget {
    Q_OBJECT

public:
    explicit TimePlot(QWidget* parent = nullptr);

    /// Where the replay and the selection stand.
    struct Marks {
        std::optional<EventTime> now;
        EventTime settledUntil = EventTime::min(); ///< Final values beyond it are veiled: they have not happened yet.
        EventTime firedUntil = EventTime::min();
        Selection selection;
    };

    /// Where a time is drawn.
    [[nodiscard]] TimeAxis axis() const { return {span_, plotArea().left(), plotArea().right(), zone_}; }
    [[nodiscard]] virtual QRectF plotArea() const = 0;

signals:
    void windowChosen(const tidemark::Window& window, const std::optional<std::string>& key);
    void rangeChosen(const std::optional<tidemark::Window>& range);

protected:
    /// A click that is no drag.
    virtual void click(QPointF position) = 0;

    void paintVeil(QPainter& painter, double opacity) const;
    void paintMarks(QPainter& painter) const;
    /// Nothing while the pointer is outside the plot or dragging.
    [[nodiscard]] std::optional<QPointF> hoveredPoint() const;

    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

    TimeSpan span_;
    TimeZone zone_;
    std::optional<WindowGrid> grid_; ///< A dragged range grows to whole windows of it.
    Marks marks_;

private:
    [[nodiscard]] std::optional<Window> draggedRange() const;

    std::optional<QPointF> pointer_;
    std::optional<QPointF> pressedAt_;
};

} // namespace tidemark
