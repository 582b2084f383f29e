#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "common/base/json.hpp"
#include "common/base/text.hpp"
#include "common/history/reader.hpp"
#include "tests/support/drill.hpp"
#include "tests/support/matchers.hpp"

namespace faultdrill::test {
namespace {

Json clock_of(const Drill& run) { return json_at(parse_json(run.json), "clock"); }

class LongBreaker : public testing::TestWithParam<std::string> {};

TEST_P(LongBreaker, IsJudgedWithItsFifteenMinutesSkipped) {
  const Drill run = drill_file("tests/stacks/long-breaker/" + GetParam() + ".yaml",
                               {"breaker-half-open", "breaker-recovery", "--tool", "get_invoice"});
  EXPECT_EQ(run.status, 0) << run;
  EXPECT_THAT(run.with("pass"), AllOf(Contains("breaker-probes"), Contains("breaker-recovers")));
  EXPECT_GT(clock_of(run)["skipped_s"], 2 * 800);
  EXPECT_TRUE(clock_of(run)["held_s"].contains("starting and stopping"));
  EXPECT_THAT(run.out, HasSubstr(" simulated in "));
}

TEST_P(LongBreaker, IsCaughtClosingEarly) {
  std::string text = read_file(source_path("tests/stacks/long-breaker/" + GetParam() + ".yaml"), 1 << 20);
  replace_all(text, "../../../examples", source_path("examples"));
  replace_all(text, "\"900\"", "\"600\"");
  const Drill run = drill_text(text, {"breaker-half-open", "--tool", "get_invoice"});
  EXPECT_THAT(run.with("fail"), ElementsAre("breaker-probes")) << run;
}

INSTANTIATE_TEST_SUITE_P(Skipping, LongBreaker, testing::Values("node", "python"));

/// Two calls with a rest between them, on a sound Python stack that first runs some code of the test's.
struct Rested {
  Scratch files;
  Drill run;

  Rested(const std::string& code, const std::string& rest, const std::string& shell = "",
         const std::string& variables = "") {
    files.write("stack.py",
                fmt::format("import os, select, signal, socket, struct, subprocess, threading, time, runpy\n"
                            "def later(work): threading.Thread(target=work, daemon=True).start()\n"
                            "{}\nrunpy.run_path('{}', run_name='__main__')\n",
                            code, source_path("tests/stacks/quirky.py")));
    const std::string stack = fmt::format(
        "stack:\n  command: |\n    {} /usr/bin/python3 stack.py\n  env: {{URL: '{{{{backend}}}}', {}}}\n"
        "promises: {{attempts: 1}}\n{}",
        shell, variables, kInvoiceTools);
    const std::string scenario = fmt::format(
        "about: A rest.\ntools: get_invoice\nwatch: 0s\nchecks: [bounded-attempts]\nphases:\n"
        "  - {{name: rest, wait: {}, script: {{status: 503}}, traffic: {{intents: 1}}}}\n",
        rest);
    run = drill(
        {"run", files.write("rest.yaml", scenario), "-c", files.write("stack.yaml", stack), "--out", files / "out"});
  }

  [[nodiscard]] History history() const { return read_history(files / "out/rest.get_invoice.jsonl"); }
};

struct Unsafe {
  std::string name;
  std::string code;
  std::string reason;
  std::string shell;
  std::string rest = "800ms";
};

/// The connection is made by libc's own function, so the library takes it for an outsider's.
constexpr const char* kUnseenVisitor = R"(
import ctypes
name = b'\0visited%d' % os.getpid()
kept, visitor = socket.create_server(name, family=socket.AF_UNIX), socket.socket(socket.AF_UNIX)
ctypes.CDLL('libc.so.6').connect(visitor.fileno(), struct.pack('H', socket.AF_UNIX) + name, 2 + len(name))
visit = kept.accept())";

class FallBack : public testing::TestWithParam<Unsafe> {};

TEST_P(FallBack, SaysWhyAndNeverJumps) {
  const Rested rested(GetParam().code, GetParam().rest, GetParam().shell);
  EXPECT_EQ(rested.run.status, 0) << rested.run;
  EXPECT_THAT(rested.run.err, AllOf(StartsWith("Running in real time, because "), HasSubstr(GetParam().reason),
                                    HasSubstr("should take roughly")));
  EXPECT_THAT(json_text(clock_of(rested.run)["real_time"]), HasSubstr(GetParam().reason));
  EXPECT_THAT(rested.history().all<ClockSkipped>(), IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(
    Skipping, FallBack,
    testing::Values(
        Unsafe{"cleared environment", "subprocess.run(['/bin/true'], env={})", "cleared environment"},
        Unsafe{"replaced preload", "", "cleared environment", "LD_PRELOAD=libm.so.6"},
        Unsafe{"static child", "subprocess.Popen(['./idle'])", "idle did not load the clock library",
               "test -f idle || echo 'int pause(); int main() { pause(); }' | cc -static -o idle -x c -;"},
        Unsafe{"alarm", "signal.alarm(600)", "an alarm"},
        Unsafe{"socket timeout",
               "socket.socket().setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, struct.pack('ll', 5, 0))",
               "socket timeout"},
        Unsafe{"unseen wait", "later(lambda: signal.sigtimedwait([signal.SIGUSR1], 600))", "cannot see"},
        Unsafe{"datagrams", "kept = socket.socket(type=socket.SOCK_DGRAM)", "UDP socket"},
        Unsafe{"open named pipe", "kept = os.open('pipe', os.O_RDWR)", "a named pipe open",
               "test -p pipe || mkfifo pipe;"},
        Unsafe{"unopened named pipe", "later(lambda: open('pipe'))", "waits to open a named pipe",
               "test -p pipe || mkfifo pipe;"},
        Unsafe{"unseen visitor", kUnseenVisitor, "something outside the run"},
        Unsafe{"file time",
               "def age():\n  while True: time.sleep(.1); open('f', 'w').close(); os.stat('f')\nlater(age)",
               "a file's time"},
        Unsafe{"will not start", "assert 'LD_PRELOAD' not in os.environ", "does not start with the clock library"},
        // The safety gate has gone by then, so the job has jumped and must be run again.
        Unsafe{"after a jump", "later(lambda: (time.sleep(2.8), signal.alarm(600)))", "an alarm", "", "3s"}),
    kByName);

TEST(Skipping, AServiceOutsideTheRunMeansRealTime) {
  const Served outside("");
  const Rested rested(fmt::format("socket.create_connection(('127.0.0.1', {})).close()", outside.port()), "100ms");
  EXPECT_EQ(rested.run.status, 0) << rested.run;
  EXPECT_THAT(rested.run.err, HasSubstr(fmt::format("port {}, which is outside the run", outside.port())));
  EXPECT_THAT(rested.history().all<ClockSkipped>(), IsEmpty());
}

TEST(Skipping, AGoProgramMeansRealTime) {
  const Drill run = drill_file("examples/caddy/faultdrill.yaml", {"breaker-recovery", "--tool", "get_invoice"});
  EXPECT_EQ(run.status, 0) << run;
  EXPECT_THAT(run.err, HasSubstr("caddy is a Go program"));
  EXPECT_EQ(clock_of(run)["skipped_s"], 0);
}

TEST(Skipping, ATimerSetOnTheWayOutDoesNotCount) {
  const Rested rested("import atexit; signal.signal(signal.SIGTERM, signal.SIG_IGN); atexit.register(signal.alarm, 5)",
                      "10s");
  EXPECT_FALSE(clock_of(rested.run).contains("real_time")) << rested.run;
  EXPECT_GT(clock_of(rested.run)["skipped_s"], 0);
}

TEST(Skipping, TheStacksOwnUnixSocketDoesNotCount) {
  const Rested rested(
      "kept = socket.create_server(b'\\0own%d' % os.getpid(), family=socket.AF_UNIX)\n"
      "own = socket.socket(socket.AF_UNIX); own.connect(kept.getsockname()); visit = kept.accept()",
      "10s");
  EXPECT_GT(clock_of(rested.run)["skipped_s"], 5) << rested.run;
}

TEST(Skipping, ASpinningThreadHoldsTheClock) {
  const Rested rested("subprocess.Popen(['sh', '-c', 'while :; do :; done'])", "300ms");
  EXPECT_EQ(rested.run.status, 0) << rested.run;
  EXPECT_THAT(rested.history().all<ClockSkipped>(), IsEmpty());
  EXPECT_GT(clock_of(rested.run)["held_s"]["the stack at work"], 0);
}

TEST(Skipping, UnreadBytesHoldTheClock) {
  const Rested rested(
      "kept = socket.create_server(('127.0.0.1', 0)); out = socket.create_connection(kept.getsockname())\n"
      "end = kept.accept(); out.send(b'x')",
      "300ms");
  EXPECT_THAT(rested.history().all<ClockSkipped>(), IsEmpty());
  EXPECT_GT(clock_of(rested.run)["held_s"]["unread bytes"], 0) << rested.run;
}

TEST(Skipping, EveryKindOfWaitEndsOnTimeBesideTheStacksOwnPreload) {
  const Rested rested(R"(
import ctypes
def condition(seconds):
  libc, variable, mutex = ctypes.CDLL(None), ctypes.create_string_buffer(64), ctypes.create_string_buffer(64)
  libc.pthread_mutex_lock(mutex)
  libc.pthread_cond_timedwait(variable, mutex, struct.pack('ll', int(time.time()) + seconds + 1, 0))
def waits():
  timed = [condition, time.sleep, threading.Event().wait, select.epoll().poll, lambda s: select.select([], [], [], s),
           lambda s: select.poll().poll(s * 1000), lambda s: subprocess.run(['sleep', str(s)])]
  minutes = []
  for wait in timed:
    start = time.time(); wait(600); minutes.append(int(time.time() - start) // 60)
  print(minutes, 'libanl' in open('/proc/self/maps').read(), file=open('seen', 'w'), flush=True)
later(waits))",
                      "3h", "", "LD_PRELOAD: libanl.so.1");
  EXPECT_EQ(rested.run.status, 0) << rested.run;
  EXPECT_EQ(rested.files.read("seen"), "[10, 10, 10, 10, 10, 10, 10] True\n");
  EXPECT_GT(clock_of(rested.run)["skipped_s"], 10000);
}

}  // namespace
}  // namespace faultdrill::test
