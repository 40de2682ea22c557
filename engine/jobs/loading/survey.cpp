#include "engine/jobs/loading/survey.h"

#include "engine/ingest/reading/read_dataset.h"
#include "engine/jobs/loading/input_sources.h"
#include "engine/jobs/loading/loaders.h"

#include <algorithm>
#include <set>

namespace tidemark {
namespace {

constexpr std::size_t previewedFiles = 16;
constexpr std::size_t previewedRows = 100;
constexpr std::size_t previewedTimes = 20;

JobKind jobForFields(const FieldFinder& fields) {
    const bool located = fields.has(Meaning::PickupLatitude) && fields.has(Meaning::PickupLongitude);
    if (located && fields.has(Meaning::RideId) && fields.has(Meaning::RideKind)) {
        return JobKind::RideCleansing;
    }
    if ((located || fields.has(Meaning::PickupZone)) &&
        (fields.has(Meaning::PickupTime) || fields.has(Meaning::DropoffTime))) {
        return JobKind::Taxi;
    }
    if (fields.has(Meaning::PickupTime) && fields.has(Meaning::DriverId) && fields.has(Meaning::Tip)) {
        return JobKind::HourlyTips;
    }
    const bool passages =
        fields.has(Meaning::ActionTime) && fields.has(Meaning::MonitorId) && fields.has(Meaning::Speed);
    return passages ? JobKind::Cameras : JobKind::Events;
}

JobKind jobForFiles(const std::vector<FileSurvey>& files, const InputSettings& settings) {
    std::set<JobKind> jobs;
    for (const FileSurvey& file : files) {
        if (!file.layout.sample.empty()) {
            jobs.insert(jobForFields(FieldFinder(file.layout, settings)));
        }
    }
    if (jobs.contains(JobKind::HourlyTips) && (jobs.contains(JobKind::RideCleansing) || jobs.contains(JobKind::Taxi))) {
        return JobKind::RidesAndFares;
    }
    return jobs.empty() ? JobKind::Events : *jobs.begin();
}

std::vector<FileSurvey> openForSurvey(const std::vector<SourcePtr>& sources, const InputSettings& settings,
                                      std::size_t most, const Progress& progress) {
    std::vector<FileSurvey> files;
    std::size_t withRecords = 0;
    for (std::size_t i = 0; i < sources.size() && withRecords < most; ++i) {
        for (InputFile& bytes : filesIn(sources[i])) {
            progress.check();
            std::vector<std::vector<std::string>>& sample =
                files.emplace_back(FileSurvey{openFile(std::move(bytes), settings).layout}).layout.sample;
            withRecords += sample.empty() ? 0 : 1;
            sample.resize(std::min(sample.size(), withRecords <= previewedFiles ? previewedRows : 5));
        }
    }
    return files;
}

/// A failure is left for the trial reading to report.
void notePlan(FileSurvey& file, const ReadPlan& plan, const InputSettings& settings) {
    FieldFinder fields(file.layout, settings);
    try {
        const BoundPlan bound = bindPlan(fields, plan, settings);
        file.input = bound.job.input;
        file.timeField = bound.job.timeField;
        file.timeUnit = bound.timeUnit;
        file.uses = fields.uses();
    } catch (const Error&) {
        file.uses = fields.uses();
    }
}

void noteTrialReading(const Dataset& dataset, InputSurvey& survey) {
    const TimeColumn& times = dataset.table.times(EventTable::time);
    survey.rejected = dataset.rejected;
    survey.records = times.size() + dataset.rejected + dataset.skipped;
    survey.notes = dataset.notes;
    dataset.records->forEachReject([&](const Reject& reject) {
        if (survey.rejects.size() < previewedRows) {
            survey.rejects.push_back(reject);
        }
    });
    for (Row row = 0; row < std::min(times.size(), previewedTimes); ++row) {
        const RawRecord raw = dataset.records->fetch(dataset.records->recordOf(row));
        const auto field =
            std::ranges::find(raw.fields, dataset.timeField, &std::pair<std::string, std::string>::first);
        survey.times.push_back({field != raw.fields.end() ? field->second : "", {times[row]}});
    }
    for (const DatasetInput& input : dataset.inputs) {
        for (Row row = input.begin + 1; row < input.end && !dataset.table.has(EventTable::arrival); ++row) {
            survey.unsorted |= times[row] < times[row - 1];
        }
    }
}

} // namespace

InputSurvey surveyInputs(const InputSettings& settings, Progress& progress) {
    InputSurvey survey;
    try {
        const std::vector<SourcePtr> sources = sourcesOf(settings);
        survey.files = openForSurvey(sources, settings, sources.size(), progress);
        survey.proposedJob = jobForFiles(survey.files, settings);
        const ReadPlan plan = readPlanFor(settings);
        for (FileSurvey& file : survey.files) {
            if (!file.layout.fields.empty()) {
                notePlan(file, plan, settings);
            }
            if (survey.timeCandidates.empty() && !file.layout.sample.empty()) {
                survey.timeCandidates = FieldFinder(file.layout, settings).timeCandidates();
            }
        }
        const ReadOptions trial{.threads = 1, .blockSize = std::size_t{1} << 18U, .enoughRecords = 10'000};
        noteTrialReading(readDataset(sources, plan, settings, trial, progress), survey);
    } catch (const Cancelled&) {
        throw;
    } catch (const Ambiguity& ambiguity) {
        survey.ambiguity = ambiguity;
    } catch (const Error& error) {
        survey.problem = error.what();
    }
    return survey;
}

JobKind proposeJob(const InputSettings& settings) {
    return jobForFiles(openForSurvey(sourcesOf(settings), settings, previewedFiles, Progress()), settings);
}

} // namespace tidemark
