faultdrill_folder(base PUBLIC fmt::fmt nlohmann_json::nlohmann_json Boost::headers)
target_compile_definitions(faultdrill_base PRIVATE FAULTDRILL_VERSION="${PROJECT_VERSION}")
