#include "engine/base/error.h"
#include "engine/ingest/dataset.h"
#include "engine/ingest/values/texts.h"
#include "engine/jobs/job_columns.h"
#include "engine/jobs/loading/loaders.h"

#include <algorithm>
#include <array>
#include <limits>

namespace tidemark {
namespace {

enum TaxiColumn : std::size_t { PlaceColumn, AirportPlaceColumn, MinutesColumn };
enum class TripPlaces { Coordinates, ZoneIds, ZoneNames };
enum Airport : std::uint32_t { Jfk, Lga, NoAirport };

constexpr std::array<std::string_view, 2> airportCodes{"JFK", "LGA"};
constexpr std::uint32_t lastTaxiZone = 263;

// A place's code is its zone id, or after those its cell's number in the grid over the city.
constexpr GeoCell citySouthWest = GeoCell::containing({taxiCity.south, taxiCity.west});
constexpr auto cityColumns =
    static_cast<std::uint32_t>(GeoCell::containing({taxiCity.north, taxiCity.east}).x - citySouthWest.x + 1);

std::uint32_t codeOfPoint(GeoPoint point) {
    const GeoCell cell = GeoCell::containing(point);
    return lastTaxiZone + 1 + (cell.y - citySouthWest.y) * cityColumns + (cell.x - citySouthWest.x);
}

std::string spellPlace(std::uint32_t code, std::size_t geohashLength) {
    if (code <= lastTaxiZone) {
        return std::to_string(code);
    }
    const std::uint32_t cell = code - lastTaxiZone - 1;
    return GeoCell{citySouthWest.x + static_cast<std::int32_t>(cell % cityColumns),
                   citySouthWest.y + static_cast<std::int32_t>(cell / cityColumns)}
        .geohash(geohashLength);
}

/// Zones 264 and 265, by name.
bool isUnknownZoneName(std::string_view name) {
    return meansMissing(name) || name == "Unknown" || name == "NV" || name == "Outside of NYC";
}

/// Where a file's trips have what, as indexes into Batch::fields.
struct TripFields {
    TripPlaces places = TripPlaces::Coordinates;
    std::size_t time = 0;
    std::size_t pickupTime = 0;
    std::size_t dropoffTime = 0;
    std::size_t pickup = 0; ///< The zone, or the latitude with the longitude after it.
    std::size_t dropoff = 0;
    std::optional<std::size_t> kind; ///< Of Flink's rides, in which the END stands for the trip.
};

class TripRows {
public:
    TripRows(const TripFields& fields, const Batch& batch, Rows& rows) : at_(fields), batch_(batch), rows_(rows) {}

    void derive() {
        for (std::uint32_t i = 0; i < batch_.size; ++i) {
            std::int64_t time = batch_.fields[at_.time].times[i];
            std::int64_t start = batch_.fields[at_.pickupTime].times[i];
            std::int64_t end = batch_.fields[at_.dropoffTime].times[i];
            bool wanted = batch_.passes[i] != 0;
            if (at_.kind) {
                const std::string_view kind = batch_.fields[*at_.kind].texts[i];
                const bool isEnd = equalIgnoringCase(kind, "END") || kind == "false";
                wanted = wanted && isEnd;
                std::tie(start, end) =
                    isEnd ? std::pair(std::min(start, end), std::max(start, end)) : std::pair(start, start);
                time = at_.time == at_.dropoffTime ? end : at_.time == at_.pickupTime ? start : time;
            }
            rows_.add(i, time);
            const bool timed = start != missingTime && end >= start;
            const bool toAirport =
                at_.places == TripPlaces::ZoneNames ? addNames(i, wanted, timed) : addCodes(i, wanted, timed);
            const std::int64_t minutes = toAirport ? (end - start) / 60'000 : 0;
            rows_.columns[MinutesColumn].numbers.push_back(toAirport ? static_cast<double>(minutes)
                                                                     : std::numeric_limits<double>::quiet_NaN());
        }
    }

private:
    [[nodiscard]] GeoPoint pointAt(std::size_t field, std::uint32_t i) const {
        return {batch_.fields[field].numbers[i], batch_.fields[field + 1].numbers[i]};
    }

    /// These two return whether it is an airport trip.
    bool addCodes(std::uint32_t i, bool wanted, bool timed) {
        std::uint32_t place = noKey;
        Airport airport = NoAirport;
        if (at_.places == TripPlaces::Coordinates) {
            const GeoPoint from = pointAt(at_.pickup, i);
            const GeoPoint to = pointAt(at_.dropoff, i);
            place = wanted && taxiCity.contains(from) && taxiCity.contains(to) ? codeOfPoint(from) : noKey;
            airport = jfkAirport.contains(to) ? Jfk : lgaAirport.contains(to) ? Lga : NoAirport;
        } else {
            const double from = batch_.fields[at_.pickup].numbers[i];
            const double to = batch_.fields[at_.dropoff].numbers[i];
            const bool isZone = from >= 1 && from <= lastTaxiZone && from == static_cast<std::uint32_t>(from);
            place = wanted && isZone ? static_cast<std::uint32_t>(from) : noKey;
            airport = to == jfkZone ? Jfk : to == lgaZone ? Lga : NoAirport;
        }
        const bool toAirport = place != noKey && timed && airport != NoAirport;
        rows_.columns[PlaceColumn].codes.push_back(place);
        rows_.columns[AirportPlaceColumn].codes.push_back(toAirport ? 2 * place + airport : noKey);
        return toAirport;
    }

    bool addNames(std::uint32_t i, bool wanted, bool timed) {
        const std::string_view from = batch_.fields[at_.pickup].texts[i];
        const std::string_view to = batch_.fields[at_.dropoff].texts[i];
        const Airport airport = equalIgnoringCase(to, "JFK Airport")         ? Jfk
                                : equalIgnoringCase(to, "LaGuardia Airport") ? Lga
                                                                             : NoAirport;
        const bool kept = wanted && !isUnknownZoneName(from);
        const bool toAirport = kept && timed && airport != NoAirport;
        TextList& places = rows_.columns[PlaceColumn].texts;
        TextList& airportPlaces = rows_.columns[AirportPlaceColumn].texts;
        kept ? places.add(from) : places.addNone();
        toAirport ? airportPlaces.add(fmt::format("{}{}{}", from, keyPartSeparator, airportCodes.at(airport)))
                  : airportPlaces.addNone();
        return toAirport;
    }

    const TripFields& at_;
    const Batch& batch_;
    Rows& rows_;
};

void wantTripTimes(FieldFinder& fields, const InputSettings& settings, FilePlan& file, TripFields& at) {
    const bool pickupOnly = !fields.find(Meaning::DropoffTime) && fields.has(Meaning::PickupTime);
    file.timeField = fields.eventTime(pickupOnly ? Meaning::PickupTime : Meaning::DropoffTime);
    if (pickupOnly && settings.timeField.empty()) {
        file.notes.emplace_back("The trips have no dropoff time, so their pickup time is the event time, and none has "
                                "a duration.");
    }
    const auto kind = fields.has(Meaning::RideId) ? fields.lookUp(Meaning::RideKind) : std::nullopt;
    if (kind) {
        at.kind = file.want(*kind, FieldType::Text);
        file.notes.emplace_back("Each ride's END stands for its trip; START records are filtered.");
    }
    const auto wantTime = [&](const std::string& field, IfMissing ifMissing) {
        return field == file.timeField ? at.time : file.want(field, FieldType::Time, ifMissing);
    };
    at.time = file.want(file.timeField, FieldType::Time);
    const auto pickup = fields.find(Meaning::PickupTime);
    at.pickupTime = wantTime(pickup.value_or(""), pickup ? IfMissing::Reject : IfMissing::Keep);
    at.dropoffTime = wantTime(fields.find(Meaning::DropoffTime).value_or(""), IfMissing::Keep);
    if (!pickup) {
        file.notes.emplace_back("The trips have no pickup time, so none has a duration.");
    }
}

void wantTripPlaces(FieldFinder& fields, FilePlan& file, TripFields& at) {
    if (fields.has(Meaning::PickupLatitude) || fields.has(Meaning::PickupLongitude) ||
        !fields.find(Meaning::PickupZone)) {
        const auto want = [&](Meaning meaning) {
            return file.want(fields.require(meaning), FieldType::Number, IfMissing::Keep);
        };
        at.pickup = want(Meaning::PickupLatitude);
        want(Meaning::PickupLongitude);
        at.dropoff = want(Meaning::DropoffLatitude);
        want(Meaning::DropoffLongitude);
        return;
    }
    const std::string pickup = fields.require(Meaning::PickupZone);
    at.places = holdsZoneNames(fields.layout(), pickup) ? TripPlaces::ZoneNames : TripPlaces::ZoneIds;
    const FieldType type = at.places == TripPlaces::ZoneNames ? FieldType::Text : FieldType::Number;
    at.pickup = file.want(pickup, type, IfMissing::Keep);
    at.dropoff = file.want(fields.find(Meaning::DropoffZone).value_or(""), type, IfMissing::Keep);
}

} // namespace

bool holdsZoneNames(const Layout& layout, std::string_view field) {
    const std::vector<std::string_view> sample = layout.sampleOf(field);
    const auto isName = [](std::string_view text) {
        return !meansMissing(text) && std::ranges::any_of(text, isLetter) && !isDigit(text[0]);
    };
    return 2 * std::ranges::count_if(sample, isName) > std::ssize(sample);
}

ReadPlan planTaxi(const InputSettings& settings) {
    struct FirstFile {
        std::string name;
        TripPlaces places = TripPlaces::Coordinates;
    };
    const auto first = std::make_shared<FirstFile>();
    ReadPlan plan;
    plan.columns = {
        {std::string(columns::key), PlannedColumn::Kind::Key, [](std::uint32_t code) { return spellPlace(code, 7); }},
        {std::string(columns::airportKey), PlannedColumn::Kind::Key,
         [](std::uint32_t code) {
             return (spellPlace(code / 2, 6) + keyPartSeparator).append(airportCodes.at(code % 2));
         }},
        {std::string(columns::minutes), PlannedColumn::Kind::Number}};
    plan.planFile = [&settings, first](FieldFinder& fields) {
        constexpr std::array<std::string_view, 3> placeWords{"coordinates", "zone ids", "zone names"};
        FilePlan file;
        TripFields at;
        wantTripTimes(fields, settings, file, at);
        wantTripPlaces(fields, file, at);
        fields.checkComplete();
        if (first->name.empty()) {
            *first = {fields.layout().file, at.places};
        } else if (first->places != at.places) {
            throw Error("{} gives places as {}, but {} as {}, so their trips cannot be counted together.", first->name,
                        placeWords.at(static_cast<std::size_t>(first->places)), fields.layout().file,
                        placeWords.at(static_cast<std::size_t>(at.places)));
        }
        file.derive = [at](const Batch& batch, Rows& rows) { TripRows(at, batch, rows).derive(); };
        return file;
    };
    plan.finish = [first](Dataset& dataset) { dataset.placesAreZones = first->places != TripPlaces::Coordinates; };
    return plan;
}

} // namespace tidemark
