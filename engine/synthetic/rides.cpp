#include "engine/base/workers.h"
#include "engine/synthetic/city.h"
#include "engine/synthetic/generators.h"
#include "engine/synthetic/synthetic_line.h"

#include <array>
#include <optional>

namespace tidemark {
namespace {

constexpr std::int64_t ridesStart = 1'357'282'800; // Friday 4 January 2013, 07:00.
constexpr int rideHours = 24;
constexpr std::int64_t ridesEnd = ridesStart + std::int64_t{rideHours} * 3600;
constexpr std::uint64_t ridesPerDriver = 90;

/// Newark Airport, Jersey City, Great Neck, Hempstead and White Plains: all beyond what ride cleansing keeps.
constexpr std::array<GeoPoint, 5> outOfTown{
    {{40.692, -74.180}, {40.728, -74.072}, {40.790, -73.690}, {40.706, -73.620}, {41.030, -73.765}}};

struct SyntheticRide {
    SyntheticTrip trip;
    std::int64_t id = 0;
    std::int64_t driver = 0;
    std::int64_t start = 0;
    std::optional<std::int64_t> end; ///< Unset if the END is lost, or would come after the day is over.
};

class Fleet {
public:
    explicit Fleet(Recipe recipe)
        : recipe_(recipe), city_(ridesStart, rideHours), draws_(recipe.seed, "synthetic ride") {}

    [[nodiscard]] SyntheticRide ride(std::uint64_t index) const {
        Dice dice(draws_, index);
        SyntheticRide ride;
        ride.id = static_cast<std::int64_t>(index) + 1;
        // Drivers take turns, so that each works all day.
        const std::uint64_t drivers = std::max<std::uint64_t>(5, recipe_.records / ridesPerDriver);
        ride.driver = 2'013'000'001 + static_cast<std::int64_t>((index + dice.below(20)) % drivers);
        ride.start = city_.timeAt(fractionOf(index, recipe_.records));
        ride.trip = city_.tripAt(ride.start, dice);
        misplaceSome(ride.trip, dice);
        const std::int64_t end = ride.start + (dice.chance(0.002) ? 7260 + dice.below(5400) : ride.trip.seconds);
        if (!dice.chance(0.001) && end < ridesEnd) {
            ride.end = end;
        }
        return ride;
    }

private:
    static void misplaceSome(SyntheticTrip& trip, Dice& dice) {
        if (dice.chance(0.006)) { // The taxi had no satellite fix.
            trip.pickup = trip.dropoff = {};
        } else if (dice.chance(0.018)) {
            const GeoPoint town = outOfTown[dice.below(outOfTown.size())];
            trip.dropoff = {town.latitude + 0.005 * dice.bell(), town.longitude + 0.005 * dice.bell()};
            trip.seconds += 1200;
        }
    }

    Recipe recipe_;
    City city_;
    Draws draws_;
};

/// A START or an END in one number that sorts by time: its second of the day, the ride's index, and 1 for an END.
struct RideEvent {
    static constexpr unsigned indexBits = 40;
    static constexpr std::uint64_t none = ~std::uint64_t{0};

    static std::uint64_t pack(std::int64_t time, std::uint64_t index, bool isEnd) {
        return (static_cast<std::uint64_t>(time - ridesStart) << indexBits | index) << 1U | (isEnd ? 1U : 0U);
    }
    static std::uint64_t index(std::uint64_t event) { return event >> 1U & ((std::uint64_t{1} << indexBits) - 1); }
    static bool isEnd(std::uint64_t event) { return (event & 1U) != 0; }
};

std::vector<std::uint64_t> eventsInTimeOrder(const Fleet& fleet, std::uint64_t rides) {
    std::vector<std::uint64_t> events(2 * rides);
    Workers().forRanges(rides, 4096, [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) {
            const SyntheticRide ride = fleet.ride(index);
            events[index] = RideEvent::pack(ride.start, index, false);
            events[rides + index] = ride.end ? RideEvent::pack(*ride.end, index, true) : RideEvent::none;
        }
    });
    std::erase(events, RideEvent::none);
    const auto ends = events.begin() + static_cast<std::ptrdiff_t>(rides);
    std::sort(ends, events.end());
    std::inplace_merge(events.begin(), ends, events.end());
    return events;
}

void writeRideEvent(const SyntheticRide& ride, bool isEnd, SyntheticLine& line) {
    line << ride.id << (isEnd ? ",END," : ",START,") << SyntheticLine::Stamp{isEnd ? *ride.end : ride.start} << ","
         << SyntheticLine::Stamp{isEnd ? ride.start : 0};
    for (const GeoPoint point : {ride.trip.pickup, ride.trip.dropoff}) {
        line << "," << asDegrees(point.longitude) << "," << asDegrees(point.latitude);
    }
    line << "," << ride.trip.passengers << "," << ride.driver << "," << ride.driver;
}

void writeFare(const SyntheticRide& ride, SyntheticLine& line) {
    const SyntheticTrip& trip = ride.trip;
    line << ride.id << "," << ride.driver << "," << ride.driver << "," << SyntheticLine::Stamp{ride.start}
         << (trip.paidByCard ? ",CRD," : ",CSH,") << asDollars(trip.tip) << "," << asDollars(trip.tolls) << ","
         << asDollars(trip.fare + trip.tip + trip.tolls);
}

} // namespace

SyntheticFile syntheticRides(Recipe recipe) {
    const auto fleet = std::make_shared<const Fleet>(recipe);
    const auto events = std::make_shared<const std::vector<std::uint64_t>>(eventsInTimeOrder(*fleet, recipe.records));
    return {"synthetic-rides.csv", events->size(), [=](std::uint64_t index, SyntheticLine& line) {
                const std::uint64_t event = (*events)[index];
                writeRideEvent(fleet->ride(RideEvent::index(event)), RideEvent::isEnd(event), line);
            }};
}

SyntheticFile syntheticFares(Recipe recipe) {
    constexpr std::uint64_t faresPerLostFare = 499;
    const auto fleet = std::make_shared<const Fleet>(recipe);
    return {"synthetic-fares.csv", recipe.records - recipe.records / (faresPerLostFare + 1),
            [=](std::uint64_t index, SyntheticLine& line) {
                writeFare(fleet->ride(index + index / faresPerLostFare), line);
            }};
}

} // namespace tidemark
