#include "ui/common/theme.h"

#include <QIconEngine>
#include <QPainter>
#include <QSvgRenderer>

namespace tidemark {
namespace {

/// Draws a one-colour SVG in the theme's colour of the moment.
class TintedIconEngine : public QIconEngine {
public:
    explicit TintedIconEngine(QString path) : path_(std::move(path)) {}

    [[nodiscard]] QIconEngine* clone() const override { return new TintedIconEngine(path_); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
        painter->drawPixmap(rect, pixmap(rect.size() * painter->device()->devicePixelRatioF(), mode, state));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State /*state*/) override {
        const QColor colour = mode == QIcon::Disabled ? theme().faint : theme().text;
        if (drawn_.size() != size || drawnColour_ != colour) {
            drawnColour_ = colour;
            drawn_ = QPixmap(size);
            drawn_.fill(Qt::transparent);
            QPainter painter(&drawn_);
            QSvgRenderer(path_).render(&painter);
            painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
            painter.fillRect(drawn_.rect(), colour);
        }
        return drawn_;
    }

private:
    QString path_;
    QPixmap drawn_;
    QColor drawnColour_;
};

} // namespace

QIcon themedIcon(const QString& name) {
    return QIcon(new TintedIconEngine(":/icons/" + name + ".svg"));
}

} // namespace tidemark
