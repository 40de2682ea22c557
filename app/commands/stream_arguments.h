#pragma once

#include "app/commands/command.h"
#include "app/commands/terminal_progress.h"
#include "engine/connectors/streams/stream_access.h"

namespace tidemark {

/// The options that say how to get into a stream.
class StreamAccessArguments {
public:
    void declare(Arguments& arguments);

    /// It asks and tells on the terminal, which must outlive it.
    [[nodiscard]] StreamAccess access(TerminalProgress& terminal) const;

private:
    StreamAccess access_;
};

/// The options of a subcommand whose inputs may be streams.
class StreamArguments {
public:
    /// Who named the inputs. A scenario file may come from anyone, so its streams are contacted only by consent.
    enum class NamedBy { Person, ScenarioFile };

    void declare(Arguments& arguments);

    /// Records the scenario's streams, if it has any, and returns it with their captures in their place. It takes
    /// Ctrl-C meanwhile, so call it before making a TerminalProgress.
    [[nodiscard]] Scenario recorded(Scenario scenario, NamedBy namedBy) const;

private:
    StreamAccessArguments access_;
    std::vector<std::string> captures_;
    bool mayConnect_ = false;
};

} // namespace tidemark
