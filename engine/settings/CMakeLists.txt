tidemark_engine_library(settings PUBLIC tidemark_events PRIVATE nlohmann_json::nlohmann_json PkgConfig::xxhash)
