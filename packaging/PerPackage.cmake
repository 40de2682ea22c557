# CPack reads this once for each package that it makes.

set(CPACK_INSTALL_CMAKE_PROJECTS "${CPACK_TIDEMARK_BUILD};Tidemark;app;/")
if(CPACK_GENERATOR STREQUAL TGZ)
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS "${CPACK_TIDEMARK_BUILD};Tidemark;runtime;/")
  return()
endif()

# CPack's own search for dependencies would trip over Arrow's private libraries, so only the app is examined.
file(WRITE ${CPACK_TIDEMARK_BUILD}/shlibdeps/debian/control "")
execute_process(COMMAND dpkg-shlibdeps -O ${CPACK_TIDEMARK_BUILD}/bin/tidemark
  WORKING_DIRECTORY ${CPACK_TIDEMARK_BUILD}/shlibdeps
  OUTPUT_VARIABLE libraries OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "shlibs:Depends=" "" libraries "${libraries}")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "${libraries}, ca-certificates, fonts-dejavu-core, qt6-qpa-plugins, tzdata")
