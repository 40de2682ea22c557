#include "app/controller/carry_over.h"

#include "engine/replay/bulk.h"

#include <algorithm>

namespace tidemark {

Cursor nearestCursor(const Run& run, Cursor cursor) {
    const WatermarkLog& log = *run.watermarks;
    if (cursor > log.start() && cursor < log.end()) {
        cursor.arrived = std::clamp(cursor.arrived, run.arrivals->cursorAt(cursor.time - 1ms).arrived,
                                    run.arrivals->cursorAt(cursor.time).arrived);
    }
    return std::clamp(cursor, log.start(), log.end());
}

Cursor firstCursorOfBulk(const Run& run) {
    const Bulk bulk = bulkOfArrivalTimes(*run.arrivals);
    return bulk.before == 0 ? run.watermarks->start() : run.arrivals->cursorAt({bulk.firstMs - 1});
}

Cursor carriedOver(Cursor cursor, const Run& from, const Run& to) {
    if (cursor == from.watermarks->start()) {
        return to.watermarks->start();
    }
    const bool afterAllOfItsTime = cursor == from.arrivals->cursorAt(cursor.time);
    return afterAllOfItsTime ? to.arrivals->cursorAt(cursor.time) : cursor;
}

Selection carriedOver(Selection selection, const Run& from, const Run& to) {
    const Scenario& before = from.scenario;
    const Scenario& after = to.scenario;
    if (before.input.job != after.input.job || before.input.inputs != after.input.inputs) {
        return {};
    }
    if (before.window() != after.window() || before.operators.offset != after.operators.offset) {
        selection.window.reset();
    }
    if (before.input.keyFields != after.input.keyFields) {
        selection.key.reset();
    }
    if (selection.record && from.arrivals != to.arrivals) {
        const Position position = *selection.record;
        const Row row = from.arrivals->row(position);
        const bool unmoved = position < to.arrivals->size() && to.arrivals->row(position) == row;
        selection.record = unmoved ? position : to.arrivals->positionOf(row);
    }
    return selection;
}

} // namespace tidemark
