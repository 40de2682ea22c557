#pragma once

#include "engine/ingest/small_files.h"
#include "engine/places/outline.h"

#include <map>
#include <string>
#include <vector>

namespace tidemark {

/// An area in a map file, in degrees.
struct Feature {
    std::map<std::string, std::string> properties; ///< By foldName().
    std::vector<Polygon> polygons;
};

/// From the .shp, .shx, .dbf and .prj among `files`. Messages call them `name`. Both throw Error.
[[nodiscard]] std::vector<Feature> readShapefile(const std::string& name, const std::vector<UnpackedFile>& files);
[[nodiscard]] std::vector<Feature> readGeoJson(const UnpackedFile& file);

} // namespace tidemark
