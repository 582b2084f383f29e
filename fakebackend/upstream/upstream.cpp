#include "fakebackend/upstream/upstream.hpp"

#include <fmt/format.h>

#include "common/base/error.hpp"
#include "common/base/on_exit.hpp"
#include "common/net/tls.hpp"
#include "fakebackend/answer.hpp"

namespace faultdrill {
namespace {

/// A stack that hangs up sooner than this did not do so because the upstream was slow.
constexpr Duration kNoticeableWait = 200ms;

HttpMessage outgoing(const Upstream::Errand& errand, const Url& url) {
  HttpMessage request = errand.request;
  drop_hop_headers(request);
  request.target.insert(0, url.target);
  // The answers to a repeated key must be readable, to be compared.
  if (errand.write && !errand.write->key.empty()) set_value(request.headers, "Accept-Encoding", "identity");
  return request;
}

/// Makes a link into the upstream lead to the backend, or the stack would go around the faults and the ledger.
void bring_back(std::string& link, const Url& url, const std::string& origin) {
  const auto absolute = parse_url(link);
  const bool is_own = absolute && equal_ignoring_case(absolute->address.url(), url.address.url());
  const std::string target = is_own ? absolute->target : link;
  if (!target.starts_with(url.target + "/") || target.starts_with("//")) return;
  link = (is_own ? origin : "") + target.substr(url.target.size());
}

void make_incoming(HttpMessage& response, const Upstream::Errand& errand, const Url& url) {
  drop_hop_headers(response);
  if (errand.request.method == "HEAD") response.framing = HttpMessage::Framing::as_given;
  for (auto& [name, value] : response.headers) {
    if (lower(name) == "location" || lower(name) == "content-location") bring_back(value, url, errand.origin);
    if (lower(name) == "link") {
      const std::string base = (url.address.tls ? "<https://" : "<http://") + url.address.site() + url.target;
      replace_all(value, base + "/", "<" + errand.origin + "/");
    }
  }
}

}  // namespace

Url read_upstream(std::string_view text, const std::string& ca_file) {
  auto url = parse_url(trim(text));
  if (!url || url->target.find_first_of("?#") != std::string::npos)
    throw Error("an upstream is a URL with no query or password, as in https://sandbox.example.com/v1");
  if (!ca_file.empty() && !url->address.tls) throw Error("a CA file goes with an https:// upstream");
  if (url->address.tls) require_ca_file(ca_file);
  url->address.ca_file = ca_file;
  url->target.erase(url->target.find_last_not_of('/') + 1);
  return *url;
}

Task<BackendReply> Upstream::pass_on(Errand errand) {
  const auto slot = std::make_shared<Slot>(Slot{Signal(loop_)});
  // A write that is meant to land late is not the upstream's delay.
  const OnExit if_left([this, slot, id = errand.id, sent = loop_.now() + errand.write.value_or(Write()).after] {
    if (const Duration waited = loop_.now() - sent; !slot->reply && waited > kNoticeableWait)
      doubt(id, fmt::format("it had not answered after {}, when the stack hung up", describe(waited)));
  });
  errands_.add(run(std::move(errand), slot));
  if (!slot->reply) co_await slot->filled.wait();
  co_return std::move(slot->reply).value_or(BackendReply());
}

Task<> Upstream::run(Errand errand, std::shared_ptr<Slot> slot) {
  const Write write = errand.write.value_or(Write());
  const std::shared_ptr<void> pending = errand.write ? ledger_.expect(loop_.now() + write.after) : nullptr;
  if (write.after > 0s) co_await sleep_for(loop_, write.after);
  const auto place = keys_on_the_way_.insert(write.key);
  const auto download = std::make_shared<Download>(loop_, client_, outgoing(errand, url_),
                                                   [this, id = errand.id](const std::string& why) { doubt(id, why); });
  co_await download->wait_for_answer();
  keys_on_the_way_.erase(place);

  HttpMessage& answer = download->response();
  if (answer.status >= 500 || answer.status == 429) doubt(errand.id, fmt::format("it answered {}", answer.status));
  BackendReply reply{.replayed = errand.write && settle(errand, write, answer)};
  if (download->state == Feed::State::broken && !download->streams()) {
    reply.response = error_response(502, "faultdrill's upstream failed: " + download->problem());
  } else {
    make_incoming(answer, errand, url_);
    reply.response = std::move(answer);
    if (download->streams()) reply.feed = download;
  }
  slot->reply = std::move(reply);
  slot->filled.notify();
}

bool Upstream::settle(const Errand& errand, const Write& write, const HttpMessage& answer) {
  // 303 says that the write is done, and 301, 307 and 308 that it belongs elsewhere. 302 is used for both.
  if (answer.status == 302) doubt(errand.id, "it answered a write with 302, which does not say whether it took effect");
  if (!is_success(answer.status) && answer.status != 303) return false;
  const Repeats::Kind kind = repeats_.classify(write.route, write.key, errand.request, answer);
  if (kind == Repeats::Kind::fresh) ledger_.add({.request = errand.id}, 0s, "", {});
  if (kind == Repeats::Kind::unclear) {
    doubt(errand.id,
          "its answers do not show whether it applied a repeated key again; have it answer with the record's id or "
          "Idempotent-Replayed: true, or set idempotency: none",
          true);
  }
  if (kind == Repeats::Kind::replay_of_unseen && !keys_on_the_way_.contains(write.key))
    doubt(errand.id, "it replayed a write from before this scenario, so the key is not new; clear its data");
  return kind != Repeats::Kind::fresh;
}

void Upstream::doubt(Id request, std::string_view problem, bool unclear_repeat) {
  const std::string text = fmt::format("the upstream {}: {}", url_.address.url(), problem);
  recorder_.record(UpstreamDoubted{.request = request, .problem = text, .unclear_repeat = unclear_repeat});
}

}  // namespace faultdrill
