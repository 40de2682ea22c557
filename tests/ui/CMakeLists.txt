# One executable holds every test class, since linking Qt costs more than compiling a test. `test_ui CLASS [FUNCTION]`
# runs one of them, and CTest runs each that a file registers with TIDEMARK_UI_TEST.
add_executable(test_ui)
tidemark_qt_sources(test_ui)
target_link_libraries(test_ui PRIVATE tidemark_controller Qt6::Network PkgConfig::rdkafka Qt6::Test)
set_target_properties(test_ui PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
if(CMAKE_UNITY_BUILD)
  # GCC takes the files of a unity build for headers, and warns of their file-local types.
  target_compile_options(test_ui PRIVATE -O0 $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endif()

list(APPEND test_environment TSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/tsan-suppressions.txt)
file(GLOB_RECURSE files CONFIGURE_DEPENDS *_test.cpp)
foreach(file IN LISTS files)
  file(STRINGS ${file} registrations REGEX "^TIDEMARK_UI_TEST")
  foreach(registration IN LISTS registrations)
    string(REGEX REPLACE ".*\\((.*)\\).*" "\\1" name "${registration}")
    add_test(NAME ui.${name} COMMAND test_ui ${name})
    set_tests_properties(ui.${name} PROPERTIES ENVIRONMENT "${test_environment}" LABELS ui)
  endforeach()
endforeach()
