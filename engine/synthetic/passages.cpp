#include "engine/synthetic/chance.h"
#include "engine/synthetic/generators.h"
#include "engine/synthetic/synthetic_line.h"

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace tidemark {
namespace {

constexpr std::int64_t passagesStart = 1'715'839'200; // Thursday 16 May 2024, 06:00.
constexpr int passageMinutes = 6 * 60;

/// An invented road, along which cars pass its monitors in the order of their ids. It is a curve in kilometres east and
/// north of the town's centre, pulled towards `bend`.
struct Road {
    std::string_view name;
    int monitors;
    int speedLimit;
    std::array<double, 2> from, bend, to;
};

constexpr std::array<Road, 5> roads{{
    {"North Ring", 9, 80, {-8, 1.5}, {-0.5, 10}, {8, 1.8}},
    {"South Ring", 9, 80, {7.8, -1.4}, {0, -9}, {-7.8, -1.2}},
    {"River Avenue", 8, 60, {-9.5, 0.4}, {0, -0.8}, {9.5, 0.5}},
    {"Station Road", 7, 60, {-1.4, 7.4}, {0.9, 0}, {-0.6, -7}},
    {"Airport Expressway", 7, 100, {2.2, 2.4}, {4.5, -4.5}, {11.5, -7}},
}};

struct Camera {
    std::string id;
    std::size_t road = 0;
    int place = 0; ///< Along its road, from 0.
};

const std::vector<Camera>& cameras() {
    static const std::vector<Camera> all = [] {
        std::vector<Camera> list;
        for (std::size_t road = 0; road < roads.size(); ++road) {
            for (int place = 0; place < roads[road].monitors; ++place) {
                list.push_back({fmt::format("{:04}", list.size() + 1), road, place});
            }
        }
        return list;
    }();
    return all;
}

GeoPoint positionOf(const Camera& camera) {
    constexpr GeoPoint townCentre{34.755, 113.665};
    const Road& road = roads[camera.road];
    const double along = camera.place / (road.monitors - 1.0);
    const auto kilometres = [&](std::size_t axis) {
        return std::lerp(std::lerp(road.from[axis], road.bend[axis], along),
                         std::lerp(road.bend[axis], road.to[axis], along), along);
    };
    return {townCentre.latitude + kilometres(1) / 110.9, townCentre.longitude + kilometres(0) / 91.6};
}

/// A queue that starts at one camera, grows back along the road and then clears.
struct Jam {
    std::size_t road = 0;
    int head = 0;
    double startMinute = 0;
    double minutes = 0;
    double reach = 0; ///< In cameras, at its longest.

    /// From 0 for a free road to 1 for a standstill.
    [[nodiscard]] double severity(const Camera& camera, double minute) const {
        const double age = (minute - startMinute) / minutes;
        if (camera.road != road || camera.place > head || age <= 0 || age >= 1) {
            return 0;
        }
        return std::clamp(reach * 4 * age * (1 - age) - (head - camera.place), 0.0, 1.0);
    }
};

std::vector<Jam> inventJams(std::uint64_t seed) {
    constexpr std::size_t jamCount = 13;
    std::vector<Jam> jams;
    for (std::size_t index = 0; index < jamCount; ++index) {
        Dice dice(Draws(seed, "synthetic jam"), index);
        const std::size_t road = index * 2 % roads.size();
        const double start = fractionOf(index, jamCount) * (passageMinutes - 50) + dice.between(2, 16);
        const bool inRushHour = start > 50 && start < 170;
        jams.push_back({road, roads[road].monitors - 1 - static_cast<int>(dice.below(3)), start,
                        dice.between(30, 50) * (inRushHour ? 1.8 : 1), dice.between(2.5, 4) * (inRushHour ? 1.7 : 1)});
    }
    return jams;
}

class Traffic {
public:
    explicit Traffic(Recipe recipe)
        : recipe_(recipe), draws_(recipe.seed, "synthetic passage"), jams_(inventJams(recipe.seed)) {
        for (int minute = 0; minute < passageMinutes; ++minute) {
            flow_.add(1 + 0.9 * std::exp(-std::pow((minute - 130) / 60.0, 2)));
        }
    }

    void writePassage(std::uint64_t index, SyntheticLine& line) const {
        Dice dice(draws_, index);
        const double minute = flow_.positionAt(fractionOf(index, recipe_.records));
        const Camera* camera = nullptr;
        double jammed = 0;
        do { // Fewer cars get past a camera in a jam.
            camera = &cameras()[dice.below(static_cast<std::uint32_t>(cameras().size()))];
            jammed = severityAt(*camera, minute);
        } while (dice.chance(0.45 * jammed));
        const double usual = std::lerp(0.9 * roads[camera->road].speedLimit, 11.0, jammed);
        const double speed = usual * (1 + 0.13 * dice.bell());
        const std::int64_t delay = dice.below(dice.chance(0.004) ? 30 : dice.chance(0.1) ? 3 : 1);
        const std::int64_t second = std::max<std::int64_t>(0, static_cast<std::int64_t>(minute * 60) - delay);

        constexpr std::array<std::string_view, 8> plates{"豫A", "豫A", "豫A", "豫A", "豫B", "豫C", "京N", "沪C"};
        line << R"({"action_time":)" << passagesStart + second << R"(,"monitor_id":")" << camera->id;
        line << R"(","camera_id":")" << 1 + dice.below(3);
        line << R"(","car":")" << plates[dice.below(plates.size())] << SyntheticLine::Digits<5>{dice.below(100'000)};
        line << R"(","speed":)" << SyntheticLine::Fixed<1>{static_cast<std::int64_t>(speed * 10)};
        line << R"(,"road_id":")" << SyntheticLine::Digits<2>{camera->road + 1} << R"(","area_id":"01"})";
    }

private:
    [[nodiscard]] double severityAt(const Camera& camera, double minute) const {
        double worst = 0;
        for (const Jam& jam : jams_) {
            worst = std::max(worst, jam.severity(camera, minute));
        }
        return worst;
    }

    Recipe recipe_;
    Draws draws_;
    std::vector<Jam> jams_;
    Shares flow_;
};

} // namespace

SyntheticFile syntheticPassages(Recipe recipe) {
    const auto traffic = std::make_shared<const Traffic>(recipe);
    return {"synthetic-passages.jsonl", recipe.records,
            [traffic](std::uint64_t index, SyntheticLine& line) { traffic->writePassage(index, line); }};
}

const Monitors& syntheticMonitors() {
    static const Monitors all = [] {
        Monitors monitors;
        for (const Camera& camera : cameras()) {
            const Road& road = roads[camera.road];
            monitors[camera.id] = {fmt::format("{} {}", road.name, camera.place + 1),
                                   fmt::format("{:02}", camera.road + 1),
                                   road.speedLimit,
                                   {positionOf(camera)}};
        }
        return monitors;
    }();
    return all;
}

SyntheticFile syntheticMonitorsFile() {
    return {"synthetic-monitors.csv", cameras().size() + 1, [](std::uint64_t index, SyntheticLine& line) {
                if (index == 0) {
                    line << "monitor_id,name,road_id,speed_limit,latitude,longitude";
                    return;
                }
                const Camera& camera = cameras()[index - 1];
                const Monitor& monitor = syntheticMonitors().at(camera.id);
                line << camera.id << "," << monitor.name << "," << monitor.road << "," << roads[camera.road].speedLimit
                     << "," << asDegrees(monitor.path[0].latitude) << "," << asDegrees(monitor.path[0].longitude);
            }};
}

} // namespace tidemark
