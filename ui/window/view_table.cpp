// The tables of views and of features.

#include "ui/window/view_table.h"

#include "ui/records/cleansing_view.h"
#include "ui/records/faults_view.h"
#include "ui/records/join_view.h"
#include "ui/records/long_rides_view.h"
#include "ui/travel/inspector/inspector_view.h"
#include "ui/travel/lesson/lesson_view.h"
#include "ui/travel/marks/mark_actions.h"
#include "ui/travel/marks/marks_view.h"
#include "ui/travel/plot/plot_view.h"
#include "ui/travel/sandbox/sandbox_view.h"

#include <QCoreApplication>

#include <algorithm>

namespace tidemark {
namespace {

template <class Kind>
View* makeView(Requests& requests) {
    return new Kind(requests);
}

struct ViewTable {
    Q_DECLARE_TR_FUNCTIONS(ViewTable)

public:
    static std::vector<ViewEntry> entries() {
        using enum JobKind;
        using enum Place;
        using enum ViewEntry::Shown;
        // clang-format off
        return {
            // The frame

            // Results of the window jobs

            // Results of the jobs without windows, and faults
            {"cleansing", tr("Kept and dropped"), 'K', {RideCleansing}, Hero, AtFirst, makeView<CleansingView>},
            {"join", tr("Join"), 'J', {RidesAndFares}, Hero, AtFirst, makeView<JoinView>},
            {"long-rides", tr("Long rides"), 'O', {LongRides}, Hero, AtFirst, makeView<LongRidesView>},
            {"faults", tr("Faults"), 'A', {}, Settings, AtFirst, makeView<FaultsView>},

            // Diagnosis

            // Travel
            {"plot", tr("Plot"), 'P', {}, Hero, AtFirst, makeView<PlotView>},
            {"inspector", tr("Inspector"), 'I', {}, Details, AtFirst, makeView<InspectorView>},
            {"marks", tr("Marks"), 'B', {}, Settings, AtFirst, makeView<MarksView>},
            {"sandbox", tr("Sandbox"), 'X', {}, Lanes, OnRequest, makeView<SandboxView>},
            {"lesson", tr("Lesson"), 'N', {}, Side, OnRequest, makeView<LessonView>},

        };
        // clang-format on
    }
};

} // namespace

bool ViewEntry::serves(JobKind job) const {
    return jobs.empty() || std::ranges::find(jobs, job) != jobs.end();
}

std::vector<ViewEntry> allViews() {
    return ViewTable::entries();
}

void installFeatures([[maybe_unused]] Workbench& workbench) {
    // Sources

    // Sinks

    // Tools
    installMarkActions(workbench);
}

} // namespace tidemark
