cmake_minimum_required(VERSION 3.25)
project(Tidemark VERSION 0.1.0 DESCRIPTION "Simulator and time-travel debugger for event-time streaming" LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(CTest)
include(cmake/Targets.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(engine)
add_subdirectory(ui)
add_subdirectory(app)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
