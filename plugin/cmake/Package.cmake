# cmake --install, and a .deb from cpack. Every installed file finds the others by a relative path.
include(CMakePackageConfigHelpers)
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/odesat")

install(TARGETS odesat odesat_static EXPORT odesatTargets)
install(TARGETS odesat-run)
install(TARGETS odesat-preload LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(FILES include/odesat.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ../README.md ../LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY ../docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

install(EXPORT odesatTargets NAMESPACE odesat:: DESTINATION "${package_dir}")
write_basic_package_version_file(odesatConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/odesatConfig.cmake cmake/FindOde.cmake "${CMAKE_CURRENT_BINARY_DIR}/odesatConfigVersion.cmake"
        DESTINATION "${package_dir}")

file(RELATIVE_PATH ODESAT_PC_TO_PREFIX "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
file(RELATIVE_PATH ODESAT_PREFIX_TO_INCLUDE "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/odesat.pc.in odesat.pc @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/odesat.pc" DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(ODESAT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The odesat maintainers" CACHE STRING "The maintainer field of the .deb")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION libs)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libode-dev")
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  include(CPack)
endif()
