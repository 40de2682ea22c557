#pragma once

#include "ui/common/view.h"

#include <QAbstractItemModel>

namespace tidemark {

/// A model's header and its first rows, as text.
[[nodiscard]] inline DataTable dataTableOf(const QAbstractItemModel& model, int rows) {
    DataTable table(1 + rows);
    for (int column = 0; column < model.columnCount(); ++column) {
        table[0] << model.headerData(column, Qt::Horizontal).toString();
    }
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < model.columnCount(); ++column) {
            table[row + 1] << model.index(row, column).data().toString();
        }
    }
    return table;
}

} // namespace tidemark
