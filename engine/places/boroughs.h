#pragma once

#include "engine/places/outline.h"

#include <vector>

namespace tidemark {

/// New York's five boroughs, clipped to the shore. They are the NYC Department of City Planning's, simplified.
[[nodiscard]] const std::vector<Outline>& boroughs();

/// Its four corners.
[[nodiscard]] const Ring& centralPark();

} // namespace tidemark
