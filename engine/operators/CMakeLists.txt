tidemark_engine_library(operators PUBLIC tidemark_watermarks absl::btree)
