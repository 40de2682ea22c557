#pragma once

#include "engine/connectors/opensearch/opensearch_client.h"

#include <functional>
#include <future>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace tidemark {

/// Gathers actions into _bulk requests, and sends each while the next is gathered. Requests go one at a time, in order.
/// Between add() and flush() the client is this class's alone.
class BulkSender {
public:
    explicit BulkSender(OpenSearchClient& client) : client_(&client) {}

    /// appendLines() adds one action. Throws the failure of an earlier request.
    void add(const std::string& index, const std::function<void(std::string&)>& appendLines, const Progress& progress);
    /// Returns once the server has accepted every action.
    void flush(const Progress& progress);
    /// Drops what is unsent. Returns whether a request went unanswered.
    bool abandon();

    /// The documents that the server has confirmed. Valid after flush() or abandon().
    [[nodiscard]] std::uint64_t indexed(const std::string& index) const;
    void resetCounts() { indexed_.clear(); }

private:
    struct Batch {
        std::string index;
        std::string body;
        std::vector<std::size_t> starts; ///< Where each action begins.

        [[nodiscard]] Batch only(std::span<const std::size_t> actions) const;
    };

    void dispatch(const Progress& progress);
    void deliver(Batch batch, const Progress& progress);
    /// Counts what was accepted and returns the actions to send again, with the server's `reason`.
    [[nodiscard]] std::vector<std::size_t> checkItems(const Batch& batch, const HttpResponse& response,
                                                      std::string& reason);

    OpenSearchClient* client_;
    Batch gathering_;
    std::map<std::string, std::uint64_t> indexed_;
    bool isUnanswered_ = false;
    std::future<void> sending_; ///< Last, so that it is joined before what it uses goes.
};

} // namespace tidemark
