#include "engine/places/boroughs.h"

#include "engine/base/text.h"

#include <cctype>
#include <sstream>

namespace tidemark {
namespace {

constexpr const char* boroughsText =
#include "boroughs.inc"
    ;

Ring ringFromSteps(const std::string& line) {
    constexpr double stepsPerDegree = 100'000;
    std::istringstream steps(line);
    Ring ring;
    int latitude = 0;
    int longitude = 0;
    for (int north = 0, east = 0; steps >> north >> east;) {
        latitude += north;
        longitude += east;
        ring.push_back({latitude / stepsPerDegree, longitude / stepsPerDegree});
    }
    return ring;
}

std::vector<Outline> parseBoroughs() {
    std::vector<Outline> outlines;
    for (const std::string& line : split(trimmed(boroughsText), '\n')) {
        if (std::isalpha(line.front()) != 0) {
            outlines.push_back({line, {}});
        } else if (line.front() != '#') {
            outlines.back().polygons.push_back({ringFromSteps(line)});
        }
    }
    return outlines;
}

} // namespace

const std::vector<Outline>& boroughs() {
    static const std::vector<Outline> outlines = parseBoroughs();
    return outlines;
}

const Ring& centralPark() {
    static const Ring corners{
        {40.7681, -73.9815}, {40.7645, -73.9733}, {40.7968, -73.9495}, {40.8003, -73.9580}, {40.7681, -73.9815}};
    return corners;
}

} // namespace tidemark
