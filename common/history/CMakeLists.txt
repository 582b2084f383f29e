faultdrill_folder(history PUBLIC faultdrill_config PRIVATE simdjson::simdjson OpenSSL::Crypto)
