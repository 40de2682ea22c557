#pragma once

#include "ui/common/painting.h"

#include <QWidget>

#include <functional>
#include <optional>

namespace tidemark {

/// A few lines of a few hundred points. Its colours must be given again when the theme changes.
class LinePlot : public QWidget {
    Q_OBJECT

public:
    struct Tick {
        double value = 0;
        QString label;
    };

    struct Axis {
        double least = 0;
        double most = 1;
        /// Candidates for an axis of so many pixels. Those that would overlap are left out.
        std::function<QList<Tick>(double pixels)> ticks;

        /// From 0, or from below it, to a round number.
        [[nodiscard]] static Axis ofNumbers(double least, double most, const std::function<QString(double)>& label);
        /// The same for milliseconds.
        [[nodiscard]] static Axis ofDurations(double least, double most);
    };

    struct Line {
        QString label;
        QColor colour;
        QList<QPointF> points; ///< By x. NaN breaks the line.
        bool dashed = false;
        bool dotted = false; ///< Each point has a dot.
    };

    /// An upright line.
    struct Marker {
        double x = 0;
        QString label;
        QColor colour;
    };

    struct Content {
        QString title;
        Axis x;
        Axis y;
        QList<Line> lines;
        QList<Marker> markers;
        QString emptyText; ///< Shown if no line has a point.
        /// The title and the detail for a point of the first line.
        std::function<std::pair<QString, QString>(int point)> describe;
    };

    LinePlot(const QString& id, const QString& accessibleName);

    void setContent(Content content);
    void setMarkers(QList<Marker> markers);
    [[nodiscard]] const Content& content() const { return content_; }
    [[nodiscard]] QPointF pixelOf(QPointF point) const;

signals:
    /// With the nearest point of the first line.
    void clicked(int point);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    [[nodiscard]] QRectF plotArea() const;
    [[nodiscard]] std::optional<int> pointNear(QPointF pixel) const;
    void paintAxes(QPainter& painter) const;
    bool paintLine(QPainter& painter, const Line& line) const;
    void paintMarkers(QPainter& painter) const;

    Content content_;
    int labelWidth_ = 0;
    std::optional<QPointF> pointer_;
};

} // namespace tidemark
