# Debian 12 has no Apache Arrow, so ./dev fetches conda-forge's. Without it everything but Parquet works.
set(cache "$ENV{XDG_CACHE_HOME}")
if(NOT cache)
  set(cache "$ENV{HOME}/.cache")
endif()
set(TIDEMARK_ARROW ${cache}/tidemark-arrow CACHE PATH "Where Apache Arrow's libparquet is installed")

find_path(PARQUET_HEADERS parquet/file_reader.h HINTS ${TIDEMARK_ARROW}/include NO_CACHE)
find_library(PARQUET_LIBRARY parquet HINTS ${TIDEMARK_ARROW}/lib NO_CACHE)
find_library(ARROW_LIBRARY arrow HINTS ${TIDEMARK_ARROW}/lib NO_CACHE)
if(NOT PARQUET_HEADERS OR NOT PARQUET_LIBRARY OR NOT ARROW_LIBRARY)
  message(STATUS "libparquet is not in ${TIDEMARK_ARROW}, so this build will not read Parquet")
  return()
endif()
# conda-forge's libraries need its own, newer C++ library.
find_library(ARROW_CXX_LIBRARY stdc++ PATHS ${TIDEMARK_ARROW}/lib NO_DEFAULT_PATH NO_CACHE)

add_executable(tidemark-parquet)
tidemark_sources(tidemark-parquet)
target_compile_options(tidemark-parquet PRIVATE $<IF:$<CONFIG:Debug>,-Og,-O3>)
target_include_directories(tidemark-parquet SYSTEM PRIVATE ${PARQUET_HEADERS})
target_link_libraries(tidemark-parquet PRIVATE tidemark_base ${PARQUET_LIBRARY} ${ARROW_LIBRARY}
  $<$<BOOL:${ARROW_CXX_LIBRARY}>:${ARROW_CXX_LIBRARY}>)
