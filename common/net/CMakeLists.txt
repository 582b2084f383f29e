faultdrill_folder(net PUBLIC faultdrill_base Threads::Threads PRIVATE OpenSSL::SSL)
