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
    if (role != Qt::DisplayRole) {
        return {};
    }
    if (cachedRow_ != index.row()) {
        cached_ = table_.entry(index.row());
        cachedRow_ = index.row();
    }
    return toQt(cellText(cached_.cells[index.column()], zone_, now_));
}

QVariant StateModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole || section >= columnCount()) {
        return {};
    }
    return toQt(table_.columns[section].label);
}

} // namespace tidemark
