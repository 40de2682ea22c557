#include "engine/jobs/job_columns.h"
#include "engine/jobs/loading/loaders.h"

#include <cmath>

namespace tidemark {
namespace {

/// Half a cent rounds away from zero, also where the double nearest to an amount such as 1.005 lies below it.
double wholeCents(double amount) {
    return std::round(std::round(amount * 1e6) / 1e4);
}

} // namespace

ReadPlan planHourlyTips(const InputSettings&) {
    enum : std::size_t { KeyColumn, CentsColumn };
    ReadPlan plan;
    plan.columns = {{std::string(columns::key), PlannedColumn::Kind::Key},
                    {std::string(columns::tipCents), PlannedColumn::Kind::Number}};
    plan.planFile = [](FieldFinder& fields) {
        FilePlan file;
        file.timeField = fields.eventTime(Meaning::PickupTime);
        const std::size_t time = file.want(file.timeField, FieldType::Time);
        const std::size_t driver = file.want(fields.require(Meaning::DriverId), FieldType::Text);
        const std::size_t tip = file.want(fields.require(Meaning::Tip), FieldType::Number, IfMissing::Keep);
        file.derive = [=](const Batch& batch, Rows& rows) {
            TextList& keys = rows.columns[KeyColumn].texts;
            for (std::uint32_t i = 0; i < batch.size; ++i) {
                const double amount = batch.fields[tip].numbers[i];
                if (std::abs(amount) > 1e9) {
                    rows.reject(i, "the tip is too large to add exactly");
                    continue;
                }
                rows.add(i, batch.fields[time].times[i]);
                batch.passes[i] != 0 ? keys.add(batch.fields[driver].texts[i]) : keys.addNone();
                rows.columns[CentsColumn].numbers.push_back(std::isnan(amount) ? 0 : wholeCents(amount));
            }
        };
        return file;
    };
    return plan;
}

} // namespace tidemark
