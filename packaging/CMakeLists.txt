# What gets installed, and the two packages. The component "app" is in both; "runtime" holds the distribution's
# libraries, which only the relocatable archive carries.

include(GNUInstallDirs)
set(private lib/tidemark)
set(data ${CMAKE_INSTALL_DATADIR})
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME app)

# An old-style RPATH also serves the libraries' own dependencies and Qt's plugins.
set_target_properties(tidemark PROPERTIES INSTALL_RPATH "$ORIGIN/../${private}")
target_link_options(tidemark PRIVATE LINKER:--disable-new-dtags)
install(TARGETS tidemark)
install(FILES tidemark.desktop DESTINATION ${data}/applications)
install(FILES app.tidemark.Tidemark.metainfo.xml DESTINATION ${data}/metainfo)
install(FILES tidemark-mime.xml DESTINATION ${data}/mime/packages RENAME tidemark.xml)
install(FILES ../resources/icons/tidemark.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
install(FILES ../README.md ../CHANGELOG.md DESTINATION ${data}/doc/tidemark)
install(FILES ../docs/licences.md DESTINATION ${data}/doc/tidemark RENAME copyright)
install(DIRECTORY ../docs DESTINATION ${data}/doc/tidemark)
install(DIRECTORY ../data/ DESTINATION ${data}/tidemark)

# Runs COMMAND with the staged installation's root in the variable `root`.
function(tidemark_install_by component command)
  install(CODE "set(root \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}\")
    file(MAKE_DIRECTORY \"\${root}/${data}/man/man1\" \"\${root}/${data}/bash-completion/completions\")
    execute_process(COMMAND ${command} COMMAND_ERROR_IS_FATAL ANY)" COMPONENT ${component} ${ARGN})
endfunction()

set(bundle "\"${CMAKE_CURRENT_SOURCE_DIR}/bundle\"")
set(app "\"$<TARGET_FILE:tidemark>\"")
tidemark_install_by(app "${app} manual man COMMAND gzip -9n OUTPUT_FILE \"\${root}/${data}/man/man1/tidemark.1.gz\"")
tidemark_install_by(app "${app} manual bash OUTPUT_FILE \"\${root}/${data}/bash-completion/completions/tidemark\"")
tidemark_install_by(app "${bundle} headers ${app} \"\${root}\"")
tidemark_install_by(runtime "${bundle} system ${app} \"\${root}\"" EXCLUDE_FROM_ALL)

if(TARGET tidemark-parquet)
  set_target_properties(tidemark-parquet PROPERTIES INSTALL_RPATH "$ORIGIN/../${private}/arrow;$ORIGIN/../${private}")
  install(TARGETS tidemark-parquet)
  tidemark_install_by(app "${bundle} arrow \"$<TARGET_FILE:tidemark-parquet>\" \"\${root}\"")
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME tidemark)
set(CPACK_PACKAGE_CONTACT "Tidemark maintainers")
set(CPACK_PACKAGE_DESCRIPTION
  "Replays taxi trips, camera passages or your own events through sharded\nsources, watermarks and windows that behave as Apache Flink's do.")
set(CPACK_PACKAGE_FILE_NAME tidemark-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_THREADS 0)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-inter, fonts-wqy-microhei")
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/PerPackage.cmake)
set(CPACK_TIDEMARK_BUILD ${PROJECT_BINARY_DIR})
include(CPack)
