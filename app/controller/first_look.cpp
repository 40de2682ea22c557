#include "app/controller/first_look.h"

#include "engine/jobs/loading/survey.h"
#include "engine/places/zones.h"
#include "engine/settings/scenario_file.h"

#include <QCoreApplication>
#include <QDir>

namespace tidemark {

std::vector<std::string> asInputs(const QStringList& names) {
    std::vector<std::string> inputs;
    for (const QString& name : names) {
        inputs.push_back((isPathInput(name.toStdString()) ? QDir(name).absolutePath() : name).toStdString());
    }
    return inputs;
}

FirstLook takeFirstLook(const std::vector<std::string>& inputs, const Workbench::Resolver& resolver,
                        Progress& progress) {
    progress.begin(QCoreApplication::translate("tidemark", "Looking at the data").toStdString());
    Scenario scenario;
    for (const std::string& input : inputs) {
        if (isPathInput(input) && isZonesFile(input)) {
            scenario.zonesFile = input;
        } else {
            scenario.input.inputs.push_back(input);
        }
    }
    if (scenario.input.inputs.empty()) {
        return {scenario};
    }
    InputSettings readable = resolver(scenario, progress).input;
    const JobKind job = scenario.input.job = readable.job = proposeJob(readable);
    if (job != JobKind::Taxi) {
        scenario.zonesFile.clear();
    }
    const InputSurvey survey = surveyInputs(readable, progress);
    return {scenario, job == JobKind::Events || survey.ambiguity || !survey.problem.empty()};
}

} // namespace tidemark
