#include "ui/common/painting.h"

#include "ui/common/theme.h"

#include <QPainter>

namespace tidemark {
namespace {

void paintLegendMark(QPainter& painter, QPointF centre, const LegendEntry& entry) {
    const QRectF box(centre - QPointF(4.5, 4.5), QSizeF(9, 9));
    painter.setPen(Qt::NoPen);
    painter.setBrush(entry.colour);
    switch (entry.mark) {
    case LegendEntry::Mark::Outline:
        painter.setPen(entry.colour);
        painter.setBrush(withAlpha(entry.colour, 0.15));
        [[fallthrough]];
    case LegendEntry::Mark::Box:
        painter.drawRoundedRect(box, 2, 2);
        break;
    case LegendEntry::Mark::Dot:
        painter.drawEllipse(centre, 3, 3);
        break;
    case LegendEntry::Mark::Line:
        painter.drawRect(box.adjusted(-1, 3.5, 1, -3.5));
        break;
    case LegendEntry::Mark::Upright:
        painter.drawRect(box.adjusted(3.5, -1, -3.5, 1));
        break;
    case LegendEntry::Mark::Cross:
        painter.setPen(QPen(entry.colour, 1.8, Qt::SolidLine, Qt::RoundCap));
        painter.drawLine(centre - QPointF(3, 3), centre + QPointF(3, 3));
        painter.drawLine(centre - QPointF(3, -3), centre + QPointF(3, -3));
        break;
    case LegendEntry::Mark::Diamond:
        painter.drawPolygon(QPolygonF{centre + QPointF(0, -5), centre + QPointF(5, 0), centre + QPointF(0, 5),
                                      centre + QPointF(-5, 0)});
        break;
    }
}

} // namespace

void paintEmptyState(QPainter& painter, const QRectF& area, const QString& title, const QString& hint) {
    constexpr int flags = Qt::AlignHCenter | Qt::TextWordWrap;
    const double width = std::min(area.width() - 24, 380.0);
    const QRectF column(area.center().x() - width / 2, area.top(), width, area.height());
    const double titleHeight = QFontMetricsF(strongFont()).boundingRect(column, flags, title).height() + 4;
    const double hintHeight = hint.isEmpty() ? 0 : QFontMetricsF(QFont()).boundingRect(column, flags, hint).height();
    const double top = std::max(0.0, (area.height() - titleHeight - hintHeight) / 2);
    painter.save();
    painter.setPen(theme().muted);
    painter.setFont(strongFont());
    painter.drawText(column.adjusted(0, top, 0, 0), flags, title);
    painter.setFont(QFont());
    painter.drawText(column.adjusted(0, top + titleHeight, 0, 0), flags, hint);
    painter.restore();
}

void paintLegend(QPainter& painter, const QRectF& strip, const QList<LegendEntry>& entries, Qt::Alignment side) {
    constexpr double markWidth = 15;
    constexpr double gap = 12;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(smallFont());
    QList<double> widths;
    double total = -gap;
    for (const LegendEntry& entry : entries) {
        const double width = markWidth + painter.fontMetrics().horizontalAdvance(entry.label) + gap;
        if (total + width > strip.width()) {
            break;
        }
        widths << width;
        total += width;
    }
    double x = side.testFlag(Qt::AlignRight) ? strip.right() - total : strip.left();
    for (qsizetype index = 0; index < widths.size(); x += widths[index++]) {
        paintLegendMark(painter, {x + 5, strip.center().y()}, entries[index]);
        painter.setPen(theme().muted);
        painter.drawText(QRectF(x + markWidth, strip.top(), widths[index], strip.height()), Qt::AlignVCenter,
                         entries[index].label);
    }
    painter.restore();
}

void paintElided(QPainter& painter, const QRectF& box, const QString& text, const QColor& colour, Qt::Alignment side) {
    painter.setPen(colour);
    painter.drawText(box, static_cast<int>(side | Qt::AlignVCenter) | Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(text, Qt::ElideRight, static_cast<int>(box.width())));
}

} // namespace tidemark
