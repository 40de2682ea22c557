tidemark_engine_library(jobs PUBLIC tidemark_operators tidemark_synthetic PRIVATE absl::flat_hash_map absl::strings nlohmann_json::nlohmann_json)
