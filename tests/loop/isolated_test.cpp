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
    CHECK(printed(sonde::Progress::always).find("sonde: 3/3 done, best 1, 0 failed, took ") != std::string::npos);
}
