#pragma once

#include "engine/analysis/travel/inspection.h"

#include <QAbstractTableModel>

namespace tidemark {

/// One StateTable, for a table view.
class StateModel : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void setTable(StateTable table, const TimeZone& zone, ArrivalTime now);
    [[nodiscard]] const StateTable& table() const { return table_; }

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    StateTable table_;
    TimeZone zone_;
    ArrivalTime now_;
    /// A view asks for each cell of a row several times over.
    mutable int cachedRow_ = -1;
    mutable StateTable::Entry cached_;
};

} // namespace tidemark
