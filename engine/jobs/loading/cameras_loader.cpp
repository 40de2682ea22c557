#include "engine/jobs/job_columns.h"
#include "engine/jobs/loading/loaders.h"

namespace tidemark {

ReadPlan planCameras(const InputSettings&) {
    enum : std::size_t { KeyColumn, SpeedColumn };
    ReadPlan plan;
    plan.columns = {{std::string(columns::key), PlannedColumn::Kind::Key},
                    {std::string(columns::speed), PlannedColumn::Kind::Number}};
    plan.planFile = [](FieldFinder& fields) {
        FilePlan file;
        file.timeField = fields.eventTime(Meaning::ActionTime);
        const std::size_t time = file.want(file.timeField, FieldType::Time);
        const std::size_t monitor = file.want(fields.require(Meaning::MonitorId), FieldType::Text);
        const std::size_t speed = file.want(fields.require(Meaning::Speed), FieldType::Number);
        file.derive = [=](const Batch& batch, Rows& rows) {
            TextList& keys = rows.columns[KeyColumn].texts;
            for (std::uint32_t i = 0; i < batch.size; ++i) {
                rows.add(i, batch.fields[time].times[i]);
                batch.passes[i] != 0 ? keys.add(batch.fields[monitor].texts[i]) : keys.addNone();
            }
            rows.columns[SpeedColumn].numbers = batch.fields[speed].numbers;
        };
        return file;
    };
    return plan;
}

} // namespace tidemark
