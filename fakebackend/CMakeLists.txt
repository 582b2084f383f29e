find_package(PkgConfig REQUIRED)
pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)

faultdrill_folder(fakebackend PUBLIC faultdrill_history faultdrill_net PRIVATE PkgConfig::HTTPLIB)
faultdrill_embed(faultdrill_fakebackend live_page.inc ${CMAKE_CURRENT_SOURCE_DIR}/control/page/*)
