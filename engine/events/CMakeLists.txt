tidemark_engine_library(events PUBLIC tidemark_base PRIVATE date::date-tz)
