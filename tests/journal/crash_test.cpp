// Real kills and real failed writes, in child processes.
#include <sys/resource.h>
#include <sys/socket.h>

#include <sonde/journal.hpp>
#include <sonde/run/isolated.hpp>

#include "support/refusal.hpp"
#include "support/runs.hpp"
#include "support/scratch_file.hpp"

namespace {

void limit_file_size(std::size_t bytes) {
    std::signal(SIGXFSZ, SIG_IGN);
    const rlimit limit{bytes, RLIM_INFINITY};
    setrlimit(RLIMIT_FSIZE, &limit);
}

// Kills a run `delay` after its first evaluation begins. Returns the id of each evaluation that began.
std::vector<std::int64_t> evaluations_before_kill(const sonde::Options& options, std::chrono::microseconds delay) {
    std::array<int, 2> ends{};
    REQUIRE(pipe(ends.data()) == 0);
    const pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) {
        const auto reporting = [&](const sonde::Trial& trial) {
            return write(ends[1], &trial.id, sizeof trial.id) > 0 ? square_bowl(trial.point) : 0;
        };
        [&]() noexcept { sonde::optimize(reporting, unit_square(), sonde::minimize, options); }();
        _exit(0);
    }
    close(ends[1]);
    std::vector<std::int64_t> ids;
    for (std::int64_t id = 0; read(ends[0], &id, sizeof id) > 0; ids.push_back(id)) {
        if (!ids.empty()) continue;
        std::this_thread::sleep_for(delay);
        kill(child, SIGKILL);
    }
    close(ends[0]);
    waitpid(child, nullptr, 0);
    return ids;
}

}  // namespace

TEST_CASE("SIGKILL at 200 random moments loses no finished evaluation, and counts none twice") {
    const ScratchFile file;
    sonde::Options options{.budget = 16, .strategy = RememberingSearch{}};
    const sonde::Result unbroken = sonde::optimize(square_bowl, unit_square(), sonde::minimize, options);
    options.journal = sonde::Journal{file.path};
    sonde::Random random(7);
    std::int64_t saved = 0;
    for (int kills = 0; kills < 200;) {
        const std::vector<std::int64_t> begun =
            evaluations_before_kill(options, std::chrono::microseconds(random.below(2000)));
        const sonde::Result result = sonde::load_journal(file.path);
        REQUIRE(begun.at(0) == saved);
        saved = result.count(sonde::Trial::Status::done);
        // An evaluation begins only when the one before it is saved.
        REQUIRE((saved == begun.back() || saved == begun.back() + 1));
        if (saved < 16) {
            ++kills;
        } else {
            REQUIRE(same_trials(result.trials, unbroken.trials));
            file.write("");
            saved = 0;
        }
    }
}

TEST_CASE("After a failed write the trials stay in memory, and are saved once there is room") {
    const ScratchFile file;
    const auto scenario = [&](const sonde::Point&) {
        sonde::Optimizer optimizer(unit_square(), sonde::minimize, {.journal = sonde::Journal{file.path}});
        const auto trials_in_error = [](const auto& call) -> double {
            try {
                call();
            } catch (const sonde::JournalError& error) {
                return static_cast<double>(error.result().trials.size());
            }
            return -1;
        };
        optimizer.ask(2);
        limit_file_size(file.read().size() + 20);
        const std::array seen{trials_in_error([&] { optimizer.ask(); }), trials_in_error([&] { optimizer.tell(0, 7); }),
                              trials_in_error([&] { optimizer.ask(); }), optimizer.result().best().value};
        limit_file_size(1 << 20);
        optimizer.tell(1, 8);
        return seen;
    };
    CHECK(sonde::isolated(scenario)(sonde::Trial{}).values == std::vector<double>{2, 2, 2, 7});
    CHECK(sonde::load_journal(file.path).count(sonde::Trial::Status::done) == 2);
}

TEST_CASE("When the disk fills, the error from optimize() holds every evaluation") {
    const ScratchFile file;
    const auto scenario = [&](const sonde::Point&) {
        int calls = 0;
        const auto filling = [&](const sonde::Point&) {
            if (++calls == 5) limit_file_size(file.read().size() + 20);
            return calls;
        };
        try {
            sonde::optimize(filling, unit_square(), sonde::maximize, {.journal = sonde::Journal{file.path}});
        } catch (const sonde::JournalError& error) {
            return error.result().best().value;
        }
        return 0.0;
    };
    CHECK(sonde::isolated(scenario)(sonde::Trial{}).value == 5);
    CHECK(sonde::load_journal(file.path).best().value == 4);
}

TEST_CASE("A closed journal is free, though a child process that was forked meanwhile still runs") {
    const ScratchFile file;
    const auto open = [&] {
        return sonde::Optimizer(unit_square(), sonde::minimize, {.journal = sonde::Journal{file.path}});
    };
    std::optional<sonde::Optimizer> first = open();
    std::array<int, 2> ends{};
    REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0);
    char byte = 0;
    const auto unrelated = [&](const sonde::Point&) {
        return write(ends[1], &byte, 1) + read(ends[1], &byte, 1) == 2 ? 0 : 1;
    };
    std::thread trial([&] { sonde::isolated(unrelated)(sonde::Trial{}); });
    char started = 0;
    CHECK(read(ends[0], &started, 1) == 1);
    first.reset();
    CHECK_NOTHROW(first = open());
    CHECK(write(ends[0], &started, 1) == 1);
    trial.join();
    for (const int end : ends) close(end);

    // Nor does a child that destroys its copy of an optimizer release the parent's lock.
    sonde::isolated([&](const sonde::Point&) { return first.reset(), 0; })(sonde::Trial{});
    check_refused<sonde::JournalError>(open, {"in use"});
}
