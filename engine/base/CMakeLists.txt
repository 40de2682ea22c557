tidemark_engine_library(base PUBLIC fmt::fmt Threads::Threads)
