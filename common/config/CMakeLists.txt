faultdrill_folder(config PUBLIC faultdrill_base PRIVATE ${YAML_CPP_LIBRARIES})
