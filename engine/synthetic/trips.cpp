#include "engine/synthetic/city.h"
#include "engine/synthetic/generators.h"
#include "engine/synthetic/synthetic_line.h"

namespace tidemark {
namespace {

constexpr std::int64_t tripsStart = 1'262'970'000; // Friday 8 January 2010, 17:00: the week opens in a rush hour.
constexpr int tripHours = 7 * 24;

/// How long after its dropoff a trip is written: mostly at once, and rarely longer than the job waits.
std::int64_t reportingDelay(Dice& dice) {
    const double luck = dice.unit();
    return dice.below(luck < 0.002 ? 600 : luck < 0.06 ? 90 : 1);
}

void writeTrip(const City& city, std::int64_t id, std::int64_t written, Dice dice, SyntheticLine& line) {
    const std::int64_t dropoff = std::max(tripsStart, written - reportingDelay(dice));
    const SyntheticTrip trip = city.tripAt(dropoff, dice);
    const std::int64_t hour = dropoff / 3600 % 24;
    const std::int64_t surcharge = hour >= 20 || hour < 6 ? 50 : 0;
    constexpr std::int64_t tax = 50;

    line << R"({"vendor_id":")" << (dice.chance(0.5) ? "CMT" : "VTS");
    line << R"(","pickup_datetime":")" << SyntheticLine::Stamp{dropoff - trip.seconds, "T"};
    line << R"(.000Z","dropoff_datetime":")" << SyntheticLine::Stamp{dropoff, "T"};
    line << R"(.000Z","passenger_count":)" << trip.passengers;
    line << R"(,"trip_distance":)" << SyntheticLine::Fixed<2>{static_cast<std::int64_t>(trip.miles * 100)};
    line << R"(,"pickup_longitude":)" << asDegrees(trip.pickup.longitude);
    line << R"(,"pickup_latitude":)" << asDegrees(trip.pickup.latitude);
    line << R"(,"rate_code":1,"dropoff_longitude":)" << asDegrees(trip.dropoff.longitude);
    line << R"(,"dropoff_latitude":)" << asDegrees(trip.dropoff.latitude);
    line << R"(,"payment_type":")" << (trip.paidByCard ? "CRE" : "CAS");
    line << R"(","fare_amount":)" << asDollars(trip.fare);
    line << R"(,"surcharge":)" << asDollars(surcharge) << R"(,"mta_tax":)" << asDollars(tax);
    line << R"(,"tip_amount":)" << asDollars(trip.tip) << R"(,"tolls_amount":)" << asDollars(trip.tolls);
    line << R"(,"total_amount":)" << asDollars(trip.fare + surcharge + tax + trip.tip + trip.tolls);
    line << R"(,"trip_id":)" << id << R"(,"type":"trip"})";
}

} // namespace

SyntheticFile syntheticTrips(Recipe recipe) {
    const auto city = std::make_shared<const City>(tripsStart, tripHours);
    const Draws draws(recipe.seed, "synthetic trip");
    return {"synthetic-trips.jsonl", recipe.records, [=](std::uint64_t index, SyntheticLine& line) {
                writeTrip(*city, static_cast<std::int64_t>(index), city->timeAt(fractionOf(index, recipe.records)),
                          Dice(draws, index), line);
            }};
}

} // namespace tidemark
