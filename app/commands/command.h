#pragma once

#include "engine/settings/settings.h"

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace CLI {
class App;
}

namespace tidemark {

/// Declares a subcommand's arguments. It keeps CLI11, which is slow to compile, in one file.
class Arguments {
public:
    explicit Arguments(CLI::App& app) : app_(&app) {}

    enum class Need { Optional, Required };

    /// A name without dashes is a positional argument.
    void option(const std::string& name, std::string& value, const std::string& placeholder, const std::string& help,
                Need need = Need::Optional);
    void option(const std::string& name, std::vector<std::string>& values, const std::string& placeholder,
                const std::string& help, Need need = Need::Optional);
    void flag(const std::string& name, bool& value, const std::string& help);
    /// Adds a setting's option. Each use is appended to `changes`.
    void setting(const Setting& setting, std::vector<SettingChange>& changes);

private:
    CLI::App* app_;
};

/// A subcommand. It reports failure by throwing: UsageError is exit status 2, anything else 1.
class Command {
public:
    virtual ~Command() = default;

    virtual void declare(Arguments& arguments) = 0;
    virtual void execute() = 0;
};

struct CommandEntry {
    std::string_view name;
    std::string_view summary;
    std::unique_ptr<Command> (*make)();
};

[[nodiscard]] std::vector<CommandEntry> allCommands();

/// What --help says of a subcommand.
struct CommandHelp {
    struct Option {
        std::vector<std::string> names; ///< "--drain" and "--no-drain", or a positional argument's "INPUT...".
        std::string placeholder;
        std::string help;
        std::string group; ///< Empty unless it is a setting.
        bool required = false;
    };

    std::string name;
    std::string summary;
    std::vector<Option> options;
};

[[nodiscard]] std::vector<CommandHelp> describeCommands();

/// Whether the command line is for a subcommand or asks for help, and so needs no display.
[[nodiscard]] bool isSubcommand(int argc, char** argv);
/// Parses and executes it, and returns the exit status.
[[nodiscard]] int runSubcommand(int argc, char** argv);

} // namespace tidemark
