faultdrill_folder(gateway PUBLIC faultdrill_config faultdrill_net PRIVATE Boost::headers)
