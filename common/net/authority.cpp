#include "common/net/authority.hpp"

#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <map>

#include "common/base/files.hpp"
#include "common/base/text.hpp"
#include "common/net/openssl.hpp"

namespace faultdrill {
namespace {

// A stack's clock jumps ahead, and another machine's may be behind.
constexpr int kValidDaysBefore = 2;
constexpr int kValidDaysAfter = 390;
constexpr size_t kLargestBundle = 16 << 20;

struct Identity {
  Owned<EVP_PKEY, EVP_PKEY_free> key;
  Owned<X509, X509_free> certificate;
};

void add_extensions(X509* certificate, X509* issuer, const std::map<int, std::string>& extensions) {
  X509V3_CTX context{};
  X509V3_set_ctx(&context, issuer, certificate, nullptr, nullptr, 0);
  for (const auto& [kind, value] : extensions) {
    const Owned<X509_EXTENSION, X509_EXTENSION_free> extension(
        X509V3_EXT_conf_nid(nullptr, &context, kind, value.c_str()));
    require_openssl(extension && X509_add_ext(certificate, extension.get(), -1) == 1);
  }
}

/// With no issuer, it signs itself. Strict verifiers ask for the key identifiers and the key usage.
Identity make_identity(const char* name, const Identity* issuer, const std::map<int, std::string>& extensions) {
  Identity made{decltype(Identity::key)(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256")),
                decltype(Identity::certificate)(X509_new())};
  X509* certificate = made.certificate.get();
  const Identity& signer = issuer ? *issuer : made;
  const Owned<BIGNUM, BN_free> serial(BN_new());
  require_openssl(made.key && certificate && serial && BN_rand(serial.get(), 120, 0, 0) == 1 &&
                  BN_to_ASN1_INTEGER(serial.get(), X509_get_serialNumber(certificate)) &&
                  X509_set_version(certificate, X509_VERSION_3) == 1 &&
                  X509_time_adj_ex(X509_getm_notBefore(certificate), -kValidDaysBefore, 0, nullptr) &&
                  X509_time_adj_ex(X509_getm_notAfter(certificate), kValidDaysAfter, 0, nullptr) &&
                  X509_set_pubkey(certificate, made.key.get()) == 1 &&
                  X509_NAME_add_entry_by_txt(X509_get_subject_name(certificate), "CN", MBSTRING_ASC,
                                             reinterpret_cast<const unsigned char*>(name), -1, -1, 0) == 1 &&
                  X509_set_issuer_name(certificate, X509_get_subject_name(signer.certificate.get())) == 1);
  add_extensions(certificate, signer.certificate.get(), {{NID_subject_key_identifier, "hash"}});
  add_extensions(certificate, signer.certificate.get(), extensions);
  require_openssl(X509_sign(certificate, signer.key.get(), EVP_sha256()) > 0);
  return made;
}

std::string pem_of(const X509* certificate) {
  const Owned<BIO, BIO_free> memory(BIO_new(BIO_s_mem()));
  require_openssl(memory && PEM_write_bio_X509(memory.get(), certificate) == 1);
  char* text = nullptr;
  const auto size = static_cast<size_t>(BIO_get_mem_data(memory.get(), &text));
  return {text, size};
}

struct Authority {
  Authority() {
    const std::string own = pem_of(identity.certificate.get());
    const char* roots = X509_get_default_cert_file();
    write_file(ca_file, own);
    write_file(bundle_file, own + (std::filesystem::exists(roots) ? read_file(roots, kLargestBundle) : ""));
  }

  Identity identity = make_identity(
      "faultdrill CA for one run", nullptr,
      {{NID_basic_constraints, "critical,CA:TRUE,pathlen:0"}, {NID_key_usage, "critical,keyCertSign,cRLSign"}});
  TempDir folder;
  std::filesystem::path ca_file = folder.path() / "ca.pem";
  std::filesystem::path bundle_file = folder.path() / "bundle.pem";
};

const Authority& authority() {
  static const Authority kAuthority;
  return kAuthority;
}

std::string names_for(const std::string& host) {
  const Owned<ASN1_OCTET_STRING, ASN1_OCTET_STRING_free> numeric(a2i_IPADDRESS(host.c_str()));
  const std::string own = (numeric ? "IP:" : "DNS:") + host + ",";
  const std::string loopback = "DNS:localhost,IP:127.0.0.1,IP:::1,";
  const std::string names = contains(loopback, own) ? loopback : loopback + own;
  return names.substr(0, names.size() - 1);
}

}  // namespace

std::filesystem::path own_ca_file() { return authority().ca_file; }

void certify(SSL_CTX& context, const std::string& host) {
  const Identity server = make_identity("faultdrill backend", &authority().identity,
                                        {{NID_basic_constraints, "critical,CA:FALSE"},
                                         {NID_key_usage, "critical,digitalSignature"},
                                         {NID_ext_key_usage, "serverAuth"},
                                         {NID_authority_key_identifier, "keyid:always"},
                                         {NID_subject_alt_name, names_for(host)}});
  require_openssl(SSL_CTX_use_certificate(&context, server.certificate.get()) == 1 &&
                  SSL_CTX_use_PrivateKey(&context, server.key.get()) == 1);
}

Pairs trust_variables() {
  // The first two add to the roots, and the others replace them.
  Pairs variables{{"NODE_EXTRA_CA_CERTS", own_ca_file()}, {"DENO_CERT", own_ca_file()}};
  for (const char* name : {"SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "AWS_CA_BUNDLE",
                           "HTTPLIB2_CA_CERTS", "GIT_SSL_CAINFO", "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH"})
    variables.push_back({name, authority().bundle_file});
  return variables;
}

}  // namespace faultdrill
