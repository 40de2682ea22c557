tidemark_engine_library(jobs HOT PUBLIC tidemark_operators tidemark_synthetic PRIVATE absl::flat_hash_map nlohmann_json::nlohmann_json)
