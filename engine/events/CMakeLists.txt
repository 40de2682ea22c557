tidemark_engine_library(events HOT PUBLIC tidemark_base PRIVATE date::date-tz)
