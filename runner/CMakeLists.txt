faultdrill_folder(runner PUBLIC faultdrill_assertions faultdrill_scenarios PRIVATE spdlog::spdlog ${YAML_CPP_LIBRARIES})
