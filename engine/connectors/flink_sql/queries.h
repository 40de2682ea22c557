#pragma once

// Each job's views and results.

#include "engine/connectors/flink_sql/inputs.h"

#include <span>

namespace tidemark::sql {

void addTaxiQueries(Script& script, std::span<const Input> inputs);
void addCameraQueries(Script& script, std::span<const Input> inputs);
void addTipQueries(Script& script, std::span<const Input> inputs);
void addEventQueries(Script& script, std::span<const Input> inputs);
void addCleansingQueries(Script& script, std::span<const Input> inputs);
void addJoinQueries(Script& script, std::span<const Input> inputs);
void addLongRideQueries(Script& script, std::span<const Input> inputs);

} // namespace tidemark::sql
