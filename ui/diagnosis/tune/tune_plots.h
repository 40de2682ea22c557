#pragma once

#include "engine/analysis/tune/tuning.h"

#include <QWidget>

namespace tidemark {

class LinePlot;

/// Loss, result delay and peak state against out-of-orderness, on a logarithmic axis.
class TunePlots : public QWidget {
    Q_OBJECT

public:
    TunePlots();

    /// `current` is the run's own out-of-orderness.
    void setTuning(const Tuning& tuning, Duration current);

signals:
    /// With an index into the curve.
    void pointClicked(int point);

private:
    LinePlot* loss_;
    LinePlot* delay_;
    LinePlot* state_;
};

} // namespace tidemark
