# What `cmake --install` and CPack add to the program and to each folder's library.
include(CMakePackageConfigHelpers)

add_library(faultdrill_all INTERFACE)
target_link_libraries(faultdrill_all INTERFACE faultdrill_runner faultdrill_reports)
target_compile_features(faultdrill_all INTERFACE cxx_std_20)
set_target_properties(faultdrill_all PROPERTIES EXPORT_NAME faultdrill)
install(TARGETS faultdrill_all EXPORT faultdrill INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/faultdrill)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/faultdrill)
install(EXPORT faultdrill NAMESPACE faultdrill:: FILE faultdrill-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(faultdrill-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/faultdrill-config.cmake cmake/Httplib.cmake ${PROJECT_BINARY_DIR}/faultdrill-config-version.cmake
        DESTINATION ${package_folder})
install(DIRECTORY docs/ TYPE DOC)
install(FILES README.md TYPE DOC OPTIONAL)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_FILE_NAME faultdrill-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The faultdrill project" CACHE STRING "The Maintainer field of the .deb")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "fault-injection harness for retries, timeouts and circuit breakers")
set(CPACK_PACKAGE_DESCRIPTION "Plays the agent in front of a resilience stack and the backend behind it,
records both on one clock, and judges the record.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Only a project that embeds the libraries needs these.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "libboost1.81-dev, nlohmann-json3-dev, libspdlog-dev, libyaml-cpp-dev, libssl-dev, libsimdjson-dev, \
libcpp-httplib-dev, pkg-config")
include(CPack)
