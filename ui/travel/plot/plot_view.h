#pragma once

#include "ui/common/background.h"
#include "ui/common/view.h"
#include "ui/travel/plot/plot_picture.h"

class QTabBar;

namespace tidemark {

/// Event time, or lag, against arrival time. A worker draws the whole run for the viewport; until it has, the last
/// picture is stretched to fit. Moving the cursor draws nothing again.
class PlotView : public View {
    Q_OBJECT

public:
    explicit PlotView(Requests& requests);

    [[nodiscard]] PlotProjection projection() const;
    [[nodiscard]] DataTable dataTable() const override;

protected:
    void present(const Snapshot& snapshot) override;
    void themeChanged() override { redraw(); }
    void extendMenu(QMenu& menu, QPoint position) override;
    [[nodiscard]] QString tooltipAt(QPoint position) const override;

    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    struct Drag {
        QPointF from;
        PlotViewport viewport;
        bool moved = false;
    };

    [[nodiscard]] QRectF legendStrip() const;
    void showBulk();
    void showRange(PlotRange x, PlotRange y);
    void zoom(double factor, PlotPoint anchor);
    void zoomAtCursor(double factor);
    void seekTo(QPointF pixel);
    void redraw();
    void paintCursor(QPainter& painter) const;
    void paintSelection(QPainter& painter) const;

    [[nodiscard]] std::optional<Position> recordAt(QPointF pixel) const;
    [[nodiscard]] std::optional<Window> windowAt(QPointF pixel) const;

    QTabBar* heights_;
    QList<QAction*> moves_;
    Background background_;
    std::weak_ptr<const Run> run_;
    unsigned opening_ = 0;
    Cursor cursor_;
    PlotViewport viewport_;
    bool showsBulk_ = true;  ///< The person has neither zoomed nor panned.
    bool fitsHeight_ = true; ///< The height follows whatever arrives in the stretch on screen.
    std::optional<PlotPicture> picture_;
    std::weak_ptr<const Run> pictureRun_;
    std::optional<Drag> drag_;
};

} // namespace tidemark
