#include "app/commands/command.h"
#include "app/commands/terminal_progress.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/synthetic/generators.h"

#include <charconv>
#include <limits>

namespace tidemark {
namespace {

class GenerateCommand final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.option("KIND", kind_, "", "taxi, rides or cameras.", Arguments::Need::Required);
        arguments.option("--out", out_, "PATH",
                         "The file to write. For rides, the folder that gets rides.csv and fares.csv. For cameras, "
                         "NAME-monitors.csv is written beside it.",
                         Arguments::Need::Required);
        arguments.option("--records", records_, "N", "How many trips, rides or passages. Default: as in the demo.");
        arguments.option("--seed", seed_, "N", "The same seed gives the same bytes. Default: 1.");
    }

    void execute() override {
        const std::filesystem::path out = out_;
        TerminalProgress terminal;
        if (kind_ == "taxi") {
            write(syntheticTrips(recipe(demoTripCount)), out, terminal);
        } else if (kind_ == "rides") {
            write(syntheticRides(recipe(demoRideCount)), out / "rides.csv", terminal);
            write(syntheticFares(recipe(demoRideCount)), out / "fares.csv", terminal);
        } else if (kind_ == "cameras") {
            write(syntheticPassages(recipe(demoPassageCount)), out, terminal);
            write(syntheticMonitorsFile(), out.parent_path() / (out.stem().string() + "-monitors.csv"), terminal);
        } else {
            throw UsageError("Cannot generate \"{}\". The kinds are taxi, rides and cameras.", kind_);
        }
        terminal.hide();
        fmt::print(stderr, "{}", report_);
    }

private:
    static std::uint64_t wholeNumber(std::string_view option, const std::string& text, std::uint64_t least,
                                     std::uint64_t most) {
        std::uint64_t number = 0;
        const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
        if (failure != std::errc() || *end != '\0' || number < least || number > most) {
            throw UsageError("{} takes a whole number from {} to {}, not \"{}\".", option, least, most, text);
        }
        return number;
    }

    [[nodiscard]] Recipe recipe(std::uint64_t usualRecords) const {
        constexpr std::uint64_t mostRecords = 1'000'000'000;
        return {records_.empty() ? usualRecords : wholeNumber("--records", records_, 1, mostRecords),
                wholeNumber("--seed", seed_, 0, std::numeric_limits<std::uint64_t>::max())};
    }

    void write(const SyntheticFile& file, const std::filesystem::path& path, TerminalProgress& terminal) {
        std::error_code reportedWhenWriting;
        std::filesystem::create_directories(path.parent_path(), reportedWhenWriting);
        writeSyntheticFile(file, path, terminal.progress());
        report_ += fmt::format("Wrote {} of synthetic data to {}.\n", countOf(file.lineCount, "line"), path.string());
    }

    std::string kind_;
    std::string out_;
    std::string records_;
    std::string seed_ = "1";
    std::string report_;
};

} // namespace

std::unique_ptr<Command> makeGenerateCommand() {
    return std::make_unique<GenerateCommand>();
}

} // namespace tidemark
