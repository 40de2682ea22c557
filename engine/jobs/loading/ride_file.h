#pragma once

#include "engine/ingest/read_plan.h"
#include "engine/operators/ride_operator.h"

#include <optional>
#include <string>
#include <vector>

namespace tidemark {

class DetailsPacker;

/// How one file of ride events, whole trips or fares becomes rows.
class RideFile {
public:
    /// Places in ReadPlan::columns. A ride is known by a name and a number together, which spares the hashing of text
    /// where ids are numbers, and the storing of long ones where they are a taxi, a driver and a time.
    enum : std::size_t {
        RoleColumn,
        DetailsColumn,
        NumberColumn, ///< missingTime for a record that a filter drops.
        NameColumn,   ///< Not for ride-cleansing, which never brings two records together.
        PlaceColumn = NameColumn
    };

    [[nodiscard]] static bool holdsFares(const FieldFinder& fields);

    /// Adds the wanted fields to `plan`, and the names of those that the job does not know to `carried`.
    RideFile(FieldFinder& fields, const InputSettings& settings, FilePlan& plan, std::vector<std::string>& carried);

    void operator()(const Batch& batch, Rows& rows) const;

private:
    struct Event {
        RideRole role = RideRole::Start;
        std::int64_t time = missingTime;
        std::int64_t start = missingTime;
        std::int64_t end = missingTime;
    };

    void wantTimes(FieldFinder& fields, const InputSettings& settings, FilePlan& plan);
    void wantDetails(FieldFinder& fields, FilePlan& plan);
    void wantCarried(const FieldFinder& fields, FilePlan& plan, std::vector<std::string>& carried);

    [[nodiscard]] Event eventOf(const Batch& batch, std::uint32_t record, RideRole role) const;
    void addRow(const Batch& batch, std::uint32_t record, const Event& event, Rows& rows) const;
    void addId(const Batch& batch, std::uint32_t record, const Event& event, DetailsPacker& packer) const;
    void addDetails(const Batch& batch, std::uint32_t record, const Event& event, DetailsPacker& packer) const;
    void addIdentity(const Batch& batch, std::uint32_t record, const Event& event, Rows& rows) const;
    void addPlace(const Batch& batch, std::uint32_t record, Rows& rows) const;

    bool fares_;
    bool cleansing_;
    // Indices into Batch::fields.
    std::optional<std::size_t> id_;
    std::optional<std::size_t> kind_; ///< Without it, a row that is no fare is a whole trip.
    std::size_t start_ = 0;
    std::optional<std::size_t> end_; ///< Without it, the one time is the event's own.
    std::vector<std::size_t> numbers_;
    std::vector<std::size_t> texts_;
    std::size_t taxi_ = 0;
    std::size_t driver_ = 0;
};

} // namespace tidemark
