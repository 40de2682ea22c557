#pragma once

#include "engine/jobs/loading/survey.h"

#include <QWidget>

class QLabel;
class QTabWidget;
class QTableWidget;

namespace tidemark {

/// The first rows of a survey, its times as they will be read, and its rejects.
class ImportPreview : public QWidget {
    Q_OBJECT

public:
    ImportPreview();

    void showSurvey(const InputSurvey& survey, const TimeZone& zone);

private:
    QLabel* title_;
    QLabel* summary_;
    QTableWidget* rows_;
    QTabWidget* checks_;
    QTableWidget* times_;
    QTableWidget* rejects_;
};

} // namespace tidemark
