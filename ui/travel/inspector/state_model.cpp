#include "ui/travel/inspector/state_model.h"

#include "ui/common/strings.h"

namespace tidemark {

void StateModel::setTable(StateTable table, const TimeZone& zone, ArrivalTime now) {
    beginResetModel();
    table_ = std::move(table);
    zone_ = zone;
    now_ = now;
    cachedRow_ = -1;
    endResetModel();
}

int StateModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(table_.size);
}

int StateModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(table_.columns.size());
}

QVariant StateModel::data(const QModelIndex& index, int role) const {
    if (role != Qt::DisplayRole && role != Qt::TextAlignmentRole) {
        return {};
    }
    if (cachedRow_ != index.row()) {
        cached_ = table_.entry(index.row());
        cachedRow_ = index.row();
    }
    const StateTable::Cell& cell = cached_.cells[index.column()];
    if (role == Qt::DisplayRole) {
        return toQt(cellText(cell, zone_, now_));
    }
    const bool isNumber = std::holds_alternative<std::int64_t>(cell) || std::holds_alternative<double>(cell);
    return static_cast<int>(Qt::AlignVCenter | (isNumber ? Qt::AlignRight : Qt::AlignLeft));
}

QVariant StateModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole || section >= columnCount()) {
        return {};
    }
    return toQt(table_.columns[section].label);
}

} // namespace tidemark
