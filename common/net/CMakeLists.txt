faultdrill_folder(net PUBLIC faultdrill_base Threads::Threads PRIVATE Boost::headers OpenSSL::SSL)
