#pragma once

class QPainter;

namespace tidemark {

struct LaneScene;

void paintLanes(QPainter& painter, const LaneScene& scene);

} // namespace tidemark
