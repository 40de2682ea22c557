#pragma once

#include "engine/connectors/net/http_client.h"

#include <compare>
#include <filesystem>
#include <string>

namespace tidemark {

/// A square of the Web Mercator grid, which has 2^zoom of them each way from the north-west.
struct MapTile {
    int zoom = 0;
    int x = 0;
    int y = 0;

    friend auto operator<=>(const MapTile&, const MapTile&) = default;
};

/// Map tiles from a server, kept for a month in the user's cache folder. For one thread at a time.
class TileSource {
public:
    /// From a URL with {z}, {x} and {y} in its path. It contacts nothing yet. Throws UsageError.
    explicit TileSource(const std::string& urlTemplate);

    /// The picture's bytes; none if the server has no such tile. An old copy stands in while the server cannot be
    /// reached. Throws Error.
    [[nodiscard]] std::string fetch(MapTile tile, const Progress& progress);

private:
    [[nodiscard]] std::string download(MapTile tile, const Progress& progress);
    void keep(const std::filesystem::path& file, const std::string& bytes);

    Url server_;
    std::string pathTemplate_;
    HttpClient client_;
    std::filesystem::path folder_;
    bool pruned_ = false;
};

} // namespace tidemark
