#include <sys/ioctl.h>
#include <sys/resource.h>

#include <sonde/run/isolated.hpp>

#include "support/refusal.hpp"
#include "support/runs.hpp"
#include "support/scratch_file.hpp"

namespace {

// Every process forked while it is open holds its pipe, which ends only when the last of them has died.
class DescendantWatch {
public:
    DescendantWatch() { REQUIRE(pipe(ends_.data()) == 0); }
    ~DescendantWatch() { close(ends_[0]); }

    bool signal() const { return write(ends_[1], "!", 1) == 1; }
    bool await_signal() const { return next() == 1; }
    bool all_gone() const { return close(ends_[1]) == 0 && next() == 0; }

private:
    ssize_t next() const {
        pollfd wanted{ends_[0], POLLIN, 0};
        char byte = 0;
        return poll(&wanted, 1, 60'000) == 1 ? read(ends_[0], &byte, 1) : -1;
    }

    std::array<int, 2> ends_{};
};

// Runs a scenario that changes its whole process in a child of its own, and gives the text that it returns.
template <class Scenario>
std::string in_own_process(const Scenario& scenario) {
    const ScratchFile answer;
    std::fflush(stdout);
    const pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) {
        alarm(120);  // a hang fails the test
        [&]() noexcept { answer.write(scenario()); }();
        _exit(0);
    }
    waitpid(child, nullptr, 0);
    return answer.read();
}

template <class Function>
std::string error_of_isolated(const Function& objective, double seconds = 100) {
    const auto limited = sonde::isolated(objective, std::chrono::duration<double>(seconds));
    return sonde::optimize(limited, unit_square(), sonde::minimize, random_options(1)).trials.at(0).error;
}

}  // namespace

TEST_CASE("A crash in a child process fails one trial") {
    const auto objective = [](const sonde::Trial& trial) {
        if (trial.id == 1) raise(SIGSEGV);
        if (trial.id == 2) std::abort();
        if (trial.id == 3) _exit(3);
        if (trial.id == 4) throw std::runtime_error("no mesh");
        if (trial.id == 6) throw sonde::Stop("enough");
        return sonde::Outcome{.value = trial.point[0], .constraints = {-1, trial.point[1]}};
    };
    const sonde::Result result =
        sonde::optimize(sonde::isolated(objective), unit_square(), sonde::minimize, random_options(9));
    REQUIRE(result.trials.size() == 6);
    CHECK(result.trials[1].error.starts_with("the objective was killed by signal " + std::to_string(SIGSEGV)));
    CHECK(result.trials[2].error.starts_with("the objective was killed by signal " + std::to_string(SIGABRT)));
    CHECK(result.trials[3].error == "the objective exited with status 3");
    CHECK(result.trials[4].error == "no mesh");
    CHECK(result.trials[5].value == result.trials[5].point[0]);
    CHECK(result.trials[5].constraints == std::vector{-1.0, result.trials[5].point[1]});
    CHECK(result.stop_message == "enough");

    const auto misspelt = sonde::isolated([](const sonde::Point& x) { return x["y"]; });
    check_refused([&] { return sonde::optimize(misspelt, unit_square(), sonde::minimize); }, {"\"y\""});
    check_refused([] { return sonde::isolated(square_bowl, std::chrono::seconds(0)); }, {"time limit"});
}

TEST_CASE("A hang fails one trial, and nothing that it started is left") {
    const DescendantWatch watch;
    const auto hang = [](const sonde::Point&) { return std::system("sleep 100 & sleep 100"); };
    const sonde::Result result = sonde::optimize(sonde::isolated(hang, std::chrono::milliseconds(50)), unit_square(),
                                                 sonde::minimize, random_options(2));
    CHECK(result.trials.at(1).error == "the objective ran past its time limit of 0.05 s");
    CHECK(watch.all_gone());
}

TEST_CASE("Killing the run kills its evaluation") {
    const DescendantWatch watch;
    const pid_t run = fork();
    REQUIRE(run >= 0);
    if (run == 0) {
        const auto hang = [&](const sonde::Point&) { return fork() == 0 && !watch.signal() ? 0 : sleep(100); };
        sonde::optimize(sonde::isolated(hang), unit_square(), sonde::minimize, random_options(1));
        _exit(0);
    }
    CHECK(watch.await_signal());
    kill(run, SIGKILL);
    waitpid(run, nullptr, 0);
    CHECK(watch.all_gone());
}

TEST_CASE("An objective that reads the terminal fails, or at the latest at its time limit") {
    const auto on_a_terminal = [](void (*on_reading)(int), double seconds) {
        return in_own_process([&]() -> std::string {
            const int master = posix_openpt(O_RDWR | O_NOCTTY);
            if (setsid() < 0 || grantpt(master) != 0 || unlockpt(master) != 0) return "no terminal";
            const int terminal = open(ptsname(master), O_RDWR);
            if (ioctl(terminal, TIOCSCTTY, 0) != 0) return "no controlling terminal";
            const auto reading = [&](const sonde::Point&) {
                if (on_reading != SIG_IGN) std::signal(SIGTTIN, on_reading);
                char byte = 0;
                return read(terminal, &byte, 1) < 0 ? throw std::runtime_error("no input") : 0;
            };
            return error_of_isolated(reading, seconds);
        });
    };
    CHECK(on_a_terminal(SIG_IGN, 100) == "no input");
    CHECK(on_a_terminal(SIG_DFL, 0.2) == "the objective ran past its time limit of 0.2 s");
}

TEST_CASE("A thread that is reading stdin doesn't hold up a child process") {
    CHECK(in_own_process([] {
              std::array<int, 2> ends{};
              if (pipe(ends.data()) != 0 || dup2(ends[0], 0) != 0) return std::string("no pipe");
              std::thread([] { return std::getchar(); }).detach();
              while (ftrylockfile(stdin) == 0) {
                  funlockfile(stdin);
                  poll(nullptr, 0, 1);
              }
              return error_of_isolated([](const sonde::Point&) { return sleep(100); }, 0.05) + ", " +
                     error_of_isolated([](const sonde::Point&) -> double { throw std::runtime_error("no mesh"); });
          }) == "the objective ran past its time limit of 0.05 s, no mesh");
}

TEST_CASE("Where no process can be started, the run stops and loses no budget") {
    const std::string ending = in_own_process([]() -> std::string {
        constexpr uid_t nobody = 65534;
        const rlimit none{0, 0};
        const uid_t user = geteuid();
        // The limit doesn't bind root.
        if ((user == 0 && setreuid(nobody, 0) != 0) || setrlimit(RLIMIT_NPROC, &none) != 0) return "no limit";
        if (user == 0 && seteuid(nobody) != 0) return "still root";
        const sonde::Result result =
            sonde::optimize(sonde::isolated(square_bowl), unit_square(), sonde::minimize, random_options(5));
        return seteuid(user) != 0 ? "" : std::to_string(result.trials.size()) + " trials, " + result.stop_message;
    });
    CHECK_THAT(ending, StartsWith("0 trials, no process can be started"));
}

TEST_CASE("An objective that calls exit() runs none of the parent's handlers, and its output is kept") {
    static const ScratchFile* log = nullptr;
    const ScratchFile file;
    log = &file;
    const std::string error = in_own_process([] {
        std::atexit([] { log->write("the handler ran"); });
        return error_of_isolated([](const sonde::Point&) -> double {
            std::fputs("last words", std::fopen(log->path.c_str(), "a"));
            std::exit(3);
        });
    });
    CHECK_THAT(error, StartsWith("the objective exited with status"));
#ifdef __GLIBC__
    CHECK_THAT(error, EndsWith(" 3"));
#endif
    CHECK(file.read() == "last words");
}

TEST_CASE("With workers, each line that the callback or the objective prints is there once") {
    const ScratchFile file, output;
    const std::string ending = in_own_process([&] {
        std::FILE* const log = std::fopen(file.path.c_str(), "w");
        if (std::freopen(output.path.c_str(), "w", stdout) == nullptr) return "no file";
        std::ios::sync_with_stdio(false);
        const auto print = [&](const char* line) {
            std::fputs(line, log);
            std::cout << line;
            return 0;
        };
        sonde::Options options = random_options(200);
        options.workers = 8;
        options.callback = [&](const sonde::Trial&) { print("c\n"); };
        sonde::optimize(sonde::isolated([&](const sonde::Point&) { return print("o\n"); }), unit_square(),
                        sonde::minimize, options);
        std::cout.flush();
        return std::fclose(log) == 0 ? "done" : "not written";
    });
    REQUIRE(ending == "done");
    for (const std::string& text : {file.read(), output.read()}) {
        CHECK(std::ranges::count(text, 'c') == 200);
        CHECK(std::ranges::count(text, 'o') == 200);
    }
}

TEST_CASE("With SIGCHLD ignored, a crash is not taken for an exit, and the objective can wait for its commands") {
    const auto ignoring = [](const auto& objective) {
        return in_own_process([&] {
            std::signal(SIGCHLD, SIG_IGN);
            return error_of_isolated(objective);
        });
    };
    CHECK_THAT(ignoring([](const sonde::Point&) { return raise(SIGSEGV); }), ContainsSubstring("unknown cause"));
    CHECK(ignoring([](const sonde::Point&) -> double {
              const int status = std::system("exit 3");
              throw std::runtime_error(std::to_string(WEXITSTATUS(status)));
          }) == "3");
}

TEST_CASE("A SIGCHLD handler that reaps children holds up neither a report nor the end of a trial") {
    const auto reporting = [](const sonde::Point&, const sonde::Reporter& report) -> double {
        for (int step = 1; step <= 5; ++step) report(step, 1);
        throw std::runtime_error("no mesh");
    };
    using Handler = void (*)(int);
    const Handler blocking = [](int) { wait(nullptr); };
    const Handler untraced = [](int) { waitpid(-1, nullptr, WNOHANG | WUNTRACED); };
    for (const Handler handler : {blocking, untraced}) {
        CHECK(in_own_process([&] {
                  std::signal(SIGCHLD, handler);
                  return error_of_isolated(reporting, 1000);
              }) == "no mesh");
    }
}

TEST_CASE("A SIGCHLD handler that blocks in wait() holds up no other worker's report") {
    const auto reporting = [](const sonde::Point& x, const sonde::Reporter& report) {
        for (int step = 1; step <= 5; ++step) report(step, 1);
        sigset_t mask;
        pthread_sigmask(SIG_SETMASK, nullptr, &mask);
        return sigismember(&mask, SIGCHLD) == 1 ? std::nan("") : x[0];
    };
    CHECK(in_own_process([&] {
              std::signal(SIGCHLD, [](int) { wait(nullptr); });
              sonde::Options options = random_options(200);
              options.workers = 8;
              options.callback = [](const sonde::Trial&) { poll(nullptr, 0, 1); };
              const sonde::Result result =
                  optimize(sonde::isolated(reporting), unit_square(), sonde::minimize, options);
              return std::to_string(result.trials.size()) + ", " +
                     std::to_string(result.count(sonde::Trial::Status::failed));
          }) == "200, 0");
}

TEST_CASE("A long wait for a verdict is not charged to the time limit, but endless reports are") {
    const auto stopping_the_run = [](const sonde::Point&, const sonde::Reporter& report) -> double {
        const pid_t run = getppid();
        kill(run, SIGSTOP);
        if (fork() == 0) {
            poll(nullptr, 0, 1500);
            _exit(kill(run, SIGCONT));
        }
        report(1, 1);
        throw std::runtime_error("no mesh");
    };
    CHECK(in_own_process([&] { return error_of_isolated(stopping_the_run, 1); }) == "no mesh");
    const auto endless = [](const sonde::Point&, const sonde::Reporter& report) -> double {
        for (int step = 1;; ++step) report(step, 1);
    };
    CHECK(error_of_isolated(endless, 0.05) == "the objective ran past its time limit of 0.05 s");
}

TEST_CASE("Progress goes to a file only when asked") {
    const auto printed = [](sonde::Progress progress) {
        const ScratchFile file;
        const auto run = [&](const sonde::Point&) {
            if (std::freopen(file.path.c_str(), "w", stderr) == nullptr) throw sonde::UsageError("no file");
            const auto one = [](const sonde::Point&) { return 1; };
            return sonde::optimize(one, unit_square(), sonde::minimize, {.budget = 3, .progress = progress})
                .best()
                .value;
        };
        sonde::isolated(run)(sonde::Trial{});
        return file.read();
    };
    CHECK(printed(sonde::Progress::on_terminal).empty());
    CHECK(printed(sonde::Progress::always).contains("sonde: 3/3 done, best 1, 0 failed, took "));
}
