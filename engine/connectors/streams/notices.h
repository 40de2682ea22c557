#pragma once

#include "engine/connectors/streams/stream_access.h"

#include <memory>

namespace tidemark {

/// Holds what working threads have to tell until a watcher takes it. Of a flood it keeps the beginning, and a count.
class Notices {
public:
    Notices();

    /// It may outlive this object.
    [[nodiscard]] Notify notify() const;
    [[nodiscard]] std::vector<std::string> take();

private:
    struct Shared;
    std::shared_ptr<Shared> shared_;
};

} // namespace tidemark
