#include "common/net/tls.hpp"

#include <fmt/format.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <array>
#include <functional>
#include <map>
#include <mutex>

#include "common/base/files.hpp"
#include "common/base/text.hpp"
#include "common/net/authority.hpp"
#include "common/net/openssl.hpp"

namespace faultdrill {
namespace {

constexpr size_t kLargestCaFile = 16 << 20;

/// A context is slow to set up, so all threads share each.
SSL_CTX* shared_context(const std::string& key, const std::function<void(SSL_CTX*)>& set_up) {
  using Context = Owned<SSL_CTX, SSL_CTX_free>;
  // First, so that OpenSSL's own clean-up at exit comes after that of the contexts.
  OPENSSL_init_ssl(0, nullptr);
  static std::mutex mutex;
  static std::map<std::string, Context> contexts;
  const std::scoped_lock lock(mutex);
  if (const auto found = contexts.find(key); found != contexts.end()) return found->second.get();
  Context context(SSL_CTX_new(TLS_method()));
  require_openssl(context && SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION) == 1);
  set_up(context.get());
  return contexts.emplace(key, std::move(context)).first->second.get();
}

SSL_CTX* client_context(const std::string& ca_file) {
  // Known by the file's text, since a stack may write a new one each time that it starts.
  const std::string key = ca_file.empty() ? "client" : "client with " + read_file(ca_file, kLargestCaFile);
  return shared_context(key, [&](SSL_CTX* context) {
    if (!ca_file.empty() && SSL_CTX_load_verify_file(context, ca_file.c_str()) != 1) {
      throw Error(
          fmt::format("{} is not a file of certificates: {}; save it as PEM", printable(ca_file), openssl_reason()));
    }
    require_openssl(SSL_CTX_set_default_verify_paths(context) == 1);
    SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
  });
}

std::string_view hint_for(int64_t verification) {
  if (verification == X509_V_OK) return "if it speaks plain HTTP, write http://";
  if (verification == X509_V_ERR_HOSTNAME_MISMATCH || verification == X509_V_ERR_IP_ADDRESS_MISMATCH)
    return "use a host name that its certificate lists";
  if (verification == X509_V_ERR_CERT_HAS_EXPIRED) return "renew its certificate";
  return "name the certificate of its CA under \"ca\", beside the URL";
}

}  // namespace

void require_ca_file(const std::string& path) { client_context(path); }

Tls::Tls(SSL_CTX* context) : session_(SSL_new(context), SSL_free) {
  require_openssl(session_ != nullptr);
  SSL_set_bio(session_.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
}

Tls Tls::server(const std::string& host) {
  Tls tls(shared_context("server " + host, [&](SSL_CTX* context) {
    certify(*context, host);
    // A ticket that an idle client leaves unread would hold the clock.
    SSL_CTX_set_num_tickets(context, 0);
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
  }));
  SSL_set_accept_state(tls.session_.get());
  return tls;
}

Tls Tls::client(const Address& address, WallTime now) {
  Tls tls(client_context(address.ca_file));
  SSL* session = tls.session_.get();
  X509_VERIFY_PARAM* checks = SSL_get0_param(session);
  X509_VERIFY_PARAM_set_flags(checks, X509_V_FLAG_PARTIAL_CHAIN);
  X509_VERIFY_PARAM_set_time(checks, std::chrono::ceil<std::chrono::seconds>(now).time_since_epoch().count());
  if (std::string host = address.host; X509_VERIFY_PARAM_set1_ip_asc(checks, host.c_str()) != 1) {
    require_openssl(SSL_set1_host(session, host.c_str()) == 1 &&
                    SSL_ctrl(session, SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name, host.data()) == 1);
  }
  SSL_set_connect_state(session);
  SSL_do_handshake(session);
  return tls;
}

void Tls::receive(std::string_view bytes, std::string& plain) {
  SSL* session = session_.get();
  ERR_clear_error();
  BIO_write(SSL_get_rbio(session), bytes.data(), static_cast<int>(bytes.size()));
  std::array<char, SSL3_RT_MAX_PLAIN_LENGTH> record;
  for (size_t size = 0; SSL_read_ex(session, record.data(), record.size(), &size) == 1;)
    plain.append(record.data(), size);
  const int stop = SSL_get_error(session, 0);
  if (stop == SSL_ERROR_ZERO_RETURN) {
    state_ = State::closed;
  } else if (stop != SSL_ERROR_WANT_READ) {
    fail();
  } else if (SSL_is_init_finished(session) == 1) {
    state_ = State::open;
  }
}

void Tls::fail() {
  const int64_t verification = SSL_get_verify_result(session_.get());
  const std::string detail =
      verification == X509_V_OK ? "" : fmt::format(" ({})", X509_verify_cert_error_string(verification));
  problem_ = fmt::format("{}{}; {}", openssl_reason(), detail, hint_for(verification));
  state_ = State::failed;
}

void Tls::send(std::string_view plain) {
  size_t written = 0;
  if (state_ != State::failed) SSL_write_ex(session_.get(), plain.data(), plain.size(), &written);
}

void Tls::close() {
  if (state_ == State::open || state_ == State::closed) SSL_shutdown(session_.get());
}

std::string Tls::take_output() {
  BIO* wire = SSL_get_wbio(session_.get());
  std::string bytes(BIO_ctrl_pending(wire), '\0');
  BIO_read(wire, bytes.data(), static_cast<int>(bytes.size()));
  return bytes;
}

}  // namespace faultdrill
