// One job of real ranks, which tests/mpi/run starts in several ways: ranks JOURNAL [kill].
#include <csignal>
#include <iostream>
#include <set>
#include <sonde/journal.hpp>
#include <sonde/mpi.hpp>
#include <sonde/run/isolated.hpp>

#include "support/training.hpp"

namespace {

int rank = 0;
int size = 0;
std::int64_t probes = 0;

void require(bool holds, const char* what) {
    if (holds) return;
    std::cerr << "rank " << rank << " of " << size << " expected: " << what << '\n';
    MPI_Abort(MPI_COMM_WORLD, 1);
}

void journal_survives_a_kill(const std::string& path, bool kill) {
    using namespace sonde;
    const Space space =
        Space{real("a", 0, 1), real("b", 0, 1), boolean("on"), integer("n", 1, 5).only_if("on", true)}.at_most(
            {{"a", 1}, {"b", 1}}, 1);
    const auto objective = [](const Trial& trial) {
        if (trial.id == 3) throw std::runtime_error("no mesh");
        return Outcome{.value = square_bowl(trial.point),
                       .constraints = {trial.point[0] - 0.5},
                       .deviation = 0.01,
                       .limits = {within("b", trial.point[1], 0.1, 0.9)},
                       .metrics = {{"id", trial.id}}};
    };
    int told = 0;
    Options options{.budget = 30, .journal = Journal{path}};
    options.callback = [&](const Trial&) {
        if (++told == 12 && kill) std::raise(SIGKILL);
    };
    const std::optional<Result> result = mpi::optimize(objective, space, minimize, options);
    require(result.has_value() == (rank == 0), "a result on rank 0 alone");
    if (!result) return;
    require(told == 30 - 12, "only the rest of the budget is evaluated");
    require(result->trials.size() == 30 && all_distinct(result->trials), "30 different trials");
    require(result->trials[3].error == "no mesh", "a failure keeps its message");
    require(same_trials(result->trials, load_journal(path).trials), "the journal holds the run");
    for (const Trial& trial : result->trials) {
        if (trial.failed()) continue;
        require(space.allows(trial.point) && detail::same_outcome(trial, detail::concluded(trial, objective(trial))),
                "each outcome belongs to its point");
    }
}

void reports_stop_trials() {
    const auto result =
        sonde::mpi::optimize(sonde::isolated(train_on_bowl), unit_square(), sonde::minimize, random_options(30));
    if (!result) return;
    require(result->count(sonde::Trial::Status::stopped) >= 5, "hopeless trials are stopped");
    require(std::ssize(result->best().curve) == training_steps, "the best has its whole curve");
}

void every_worker_evaluates_lazy_points() {
    const auto objective = [](const sonde::Trial& trial) {
        if (trial.id == 10) std::abort();
        return std::array<double, 2>{trial.point[999'999'999], static_cast<double>(rank)};
    };
    const auto result = sonde::mpi::optimize(sonde::isolated(objective), sonde::Space::box(1'000'000'000, -1, 1),
                                             {sonde::minimize, sonde::minimize}, random_options(12));
    if (!result) return;
    std::set<double> workers;
    for (const sonde::Trial& trial : result->trials) {
        require(trial.id == 10 ? trial.failed() : trial.value == trial.point[999'999'999],
                "the same point on each rank");
        if (trial.done()) workers.insert(trial.values[1]);
    }
    require(std::ssize(workers) == (std::max)(1, size - 1), "work for every rank but 0");
}

void no_rank_outlives_the_run() {
    const auto stopping = [](const sonde::Trial& trial) { return trial.id == 6 ? throw sonde::Stop("enough") : 0; };
    const auto result = sonde::mpi::optimize(stopping, unit_square(), sonde::minimize, random_options(1'000'000));
    require(!result || result->stop_message == "enough", "Stop ends the run");
    for (const std::int64_t budget : {10, -1}) {
        bool refused = false;
        try {
            sonde::mpi::optimize([](const sonde::Point& x) { return x["y"]; }, unit_square(), sonde::minimize,
                                 {.budget = budget});
        } catch (const sonde::UsageError&) {
            refused = true;
        }
        require(refused == (rank == 0), "a mistake reaches rank 0");
    }
}

// A rank that spins would probe thousands of times a millisecond, or block in another call and never probe.
void idle_ranks_sleep() {
    const auto slow = [](const sonde::Point&) { return poll(nullptr, 0, 200); };
    probes = 0;
    const sonde::detail::Stopwatch watch;
    sonde::mpi::optimize(slow, unit_square(), sonde::minimize, random_options(1));
    require(size == 1 || (probes > 0 && static_cast<double>(probes) < 1000 + 1000 * watch.seconds()),
            "pauses between probes");
}

}  // namespace

// MPI's profiling interface lets a program stand in for any of its calls.
int MPI_Iprobe(int source, int tag, MPI_Comm communicator, int* found, MPI_Status* status) {
    ++probes;
    return PMPI_Iprobe(source, tag, communicator, found, status);
}

int main(int argc, char** argv) {
    const sonde::mpi::Environment environment;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    require(argc > 1, "the path of a journal");
    journal_survives_a_kill(argv[1], argc > 2);
    reports_stop_trials();
    every_worker_evaluates_lazy_points();
    no_rank_outlives_the_run();
    idle_ranks_sleep();
}
