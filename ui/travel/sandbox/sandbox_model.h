#pragma once

#include "engine/analysis/travel/record_effects.h"
#include "ui/common/snapshot.h"

#include <QAbstractTableModel>

#include <map>

namespace tidemark {

/// The sandbox's records, each beside what it did.
class SandboxModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column { ArrivalColumn, ShardColumn, TextColumn, EffectColumn, ColumnCount };

    using QAbstractTableModel::QAbstractTableModel;

    void setSnapshot(const Snapshot& snapshot);
    /// Nothing if the record was rejected, or has not been simulated yet.
    [[nodiscard]] std::optional<Position> positionOf(int row) const;

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    [[nodiscard]] Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

signals:
    /// The model changes only with the next snapshot.
    void edited(int row, int column, const QString& text);

private:
    struct Outcome {
        QString text;
        RecordEffect::Kind weightiest = RecordEffect::Kind::Joined;
        std::optional<Position> position;
    };

    [[nodiscard]] const Outcome& outcomeOf(int row) const;
    [[nodiscard]] QString textOf(const QModelIndex& index) const;
    [[nodiscard]] QVariant colourOf(const QModelIndex& index) const;

    std::shared_ptr<const Scenario> scenario_ = std::make_shared<const Scenario>();
    std::shared_ptr<const Run> run_; ///< Null unless it is of the scenario's records.
    Cursor cursor_;
    mutable std::map<int, Outcome> outcomes_; ///< Of the rows that have been looked at.
};

} // namespace tidemark
