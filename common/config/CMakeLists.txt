faultdrill_folder(config PUBLIC faultdrill_base PRIVATE yaml-cpp)
