faultdrill_folder(fakebackend PUBLIC faultdrill_history faultdrill_net PRIVATE httplib::httplib)
faultdrill_embed(faultdrill_fakebackend live_page.inc ${CMAKE_CURRENT_SOURCE_DIR}/control/page/*)
