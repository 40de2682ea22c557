#include "ui/results/map/map_furniture.h"

#include "ui/common/theme.h"
#include "ui/results/common/cards.h"

#include <QPainter>

#include <cmath>

namespace tidemark {
namespace {

constexpr double mapMargin = 10;
constexpr double mapCardPadding = 10;
constexpr double mapLineHeight = 17;

} // namespace

void MapFurniture::paint(QPainter& painter, const MapProjection& projection, const QString& credit) const {
    const QRectF area = projection.viewport().adjusted(mapMargin, mapMargin, -mapMargin, -mapMargin);
    painter.setFont(smallFont());
    paintElided(painter, {area.left(), area.bottom() - 8, area.width(), mapLineHeight}, credit, theme().muted,
                Qt::AlignRight);
    paintScaleBar(painter, area.bottomRight() - QPointF(0, 14), projection.metresPerPixel());
    paintKey(painter, area.width() < 520 ? area.adjusted(0, 0, 0, -10) : area);
    paintCaption(painter, area);
}

void MapFurniture::paintCaption(QPainter& painter, const QRectF& area) const {
    if (caption.title.isEmpty()) {
        return;
    }
    constexpr double dotWidth = 12;
    constexpr double buttonsWidth = 40;
    constexpr double widthStep = 24; // So that the card keeps still while its numbers change.
    const QFontMetricsF small(smallFont());
    const double textWidth =
        std::max({QFontMetricsF(strongFont()).horizontalAdvance(caption.title), small.horizontalAdvance(caption.detail),
                  dotWidth + small.horizontalAdvance(caption.status)});
    const double width = std::ceil((textWidth + 2) / widthStep) * widthStep + 2 * mapCardPadding;
    const int lines = 1 + (caption.detail.isEmpty() ? 0 : 1) + (caption.status.isEmpty() ? 0 : 1);
    const QRectF card(area.topLeft(), QSizeF(std::min(width, area.width() - buttonsWidth),
                                             lines * mapLineHeight + (caption.progress ? 20 : 14)));
    paintCard(painter, card);

    QRectF row(card.left() + mapCardPadding, card.top() + 7, card.width() - 2 * mapCardPadding, mapLineHeight);
    painter.setFont(strongFont());
    paintElided(painter, row, caption.title, theme().text);
    painter.setFont(smallFont());
    if (!caption.detail.isEmpty()) {
        row.translate(0, mapLineHeight);
        paintElided(painter, row, caption.detail, theme().muted);
    }
    if (!caption.status.isEmpty()) {
        row.translate(0, mapLineHeight);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(caption.statusColour);
        painter.drawEllipse(QPointF(row.left() + 3.5, row.center().y()), 3.5, 3.5);
        paintElided(painter, row.adjusted(dotWidth, 0, 0, 0), caption.status, theme().muted);
    }
    if (caption.progress) {
        painter.fillRect(QRectF(row.left(), row.bottom() + 3, row.width(), 2), theme().grid);
        painter.fillRect(QRectF(row.left(), row.bottom() + 3, row.width() * *caption.progress, 2),
                         caption.statusColour);
    }
}

void MapFurniture::paintKey(QPainter& painter, const QRectF& area) const {
    constexpr double scaleHeight = 39;
    if (!scale && legend.isEmpty()) {
        return;
    }
    double width = scale ? 150 : 0;
    for (const LegendEntry& entry : legend) {
        width = std::max(width, QFontMetricsF(smallFont()).horizontalAdvance(entry.label) + 20);
    }
    const double height = (scale ? scaleHeight : 0) + static_cast<double>(legend.size()) * mapLineHeight + 12;
    const QRectF card(area.left(), area.bottom() - height, width + 2 * mapCardPadding, height);
    paintCard(painter, card);
    QRectF row(card.left() + mapCardPadding, card.top() + 6, width, scale ? scaleHeight : 0);
    if (scale) {
        scale->paintLegend(painter, row);
    }
    for (const LegendEntry& entry : legend) {
        row = {row.bottomLeft(), QSizeF(width, mapLineHeight)};
        paintLegend(painter, row, {entry});
    }
}

void MapFurniture::paintScaleBar(QPainter& painter, QPointF rightEnd, double metresPerPixel) {
    const double longest = 110 * metresPerPixel;
    const double power = std::pow(10, std::floor(std::log10(longest)));
    const double metres = power * (longest >= 5 * power ? 5 : longest >= 2 * power ? 2 : 1);
    const QPointF leftEnd = rightEnd - QPointF(metres / metresPerPixel, 0);
    const QPointF tick(0, -4);
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.setPen(theme().muted);
    painter.drawPolyline(QPolygonF({leftEnd + tick, leftEnd, rightEnd, rightEnd + tick}));
    paintElided(painter, QRectF(leftEnd - QPointF(0, mapLineHeight), rightEnd),
                metres < 1000 ? tr("%1 m").arg(metres) : tr("%1 km").arg(metres / 1000), theme().muted,
                Qt::AlignHCenter);
}

} // namespace tidemark
