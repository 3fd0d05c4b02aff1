# What `cmake --install` and `cpack` give: the command, the library, and the ways to find it.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/retrace)

install(TARGETS retrace)
install(TARGETS retrace_library EXPORT retrace INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/retrace TYPE INCLUDE)
install(FILES docs/retrace.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN retrace.1 EXCLUDE)

# The notices of what is compiled in, as Debian gives them. docs/installing.md lists these.
foreach(package absl brotli double-conversion fmt icu uv1 xbyak xxhash zstd)
  list(APPEND bundled lib${package})
endforeach()
foreach(package IN LISTS bundled ITEMS zlib1g)
  file(REAL_PATH /usr/share/doc/${package}-dev/copyright notice)
  install(FILES ${notice} DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences RENAME ${package} OPTIONAL)
endforeach()

install(EXPORT retrace NAMESPACE retrace:: FILE retrace-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(retrace-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/retrace-config-version.cmake DESTINATION ${package_folder})

# Its paths are relative to its own, so that the tarball works wherever it is unpacked.
file(RELATIVE_PATH headers_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN retrace_library_needs " -l" needs)
file(CONFIGURE OUTPUT retrace.pc @ONLY CONTENT [[
libdir=${pcfiledir}/..
includedir=${libdir}/@headers_from_libraries@

Name: retrace
Description: @PROJECT_DESCRIPTION@
Version: @PROJECT_VERSION@
Cflags: -I${includedir}
Libs: -L${libdir} -lretrace -l@needs@ -Wl,--build-id
]])
install(FILES ${PROJECT_BINARY_DIR}/retrace.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT "The Retrace contributors")
set(CPACK_PACKAGE_DESCRIPTION "The retrace command, and the C++ library to embed the engine.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION interpreters)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libnettle8 (>= 3.8)")  # Loaded with dlopen, which dpkg-shlibdeps cannot see.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libabsl-dev, libdouble-conversion-dev, libgmp-dev, libicu-dev, libxxhash-dev")
include(CPack)
