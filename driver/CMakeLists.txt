faultdrill_folder(driver PUBLIC faultdrill_history faultdrill_net)

add_subdirectory(timeskip/preload)
add_dependencies(faultdrill_driver faultdrill_preload)
set(preload ${CMAKE_CURRENT_BINARY_DIR}/timeskip/preload/libfaultdrill_preload.so)
set_source_files_properties(timeskip/shared_files.cpp PROPERTIES OBJECT_DEPENDS ${preload}
                            COMPILE_DEFINITIONS FAULTDRILL_PRELOAD="${preload}")
