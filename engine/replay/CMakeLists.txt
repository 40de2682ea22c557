tidemark_engine_library(replay PUBLIC tidemark_ingest PRIVATE OpenSSL::Crypto)
