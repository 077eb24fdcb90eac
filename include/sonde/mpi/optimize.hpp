// optimize() over MPI: rank 0 suggests and keeps the journal, and the other ranks evaluate, none waiting for another.
#pragma once

#include <sonde/mpi/channel.hpp>
#include <sonde/run/optimize.hpp>
#include <sonde/run/recipes.hpp>

namespace sonde {
namespace detail {

// What a rank sends opens with one of these.
enum class Mail { evaluation, report };

inline Verdict ask_rank_zero(const Channel& channel, double step, double value) {
    channel.send(0, Message().put(Mail::report, step, value));
    Verdict verdict = Verdict::proceed;
    channel.receive().second.take(verdict);
    return verdict;
}

// Until an empty message dismisses this rank.
inline void evaluate_for_rank_zero(const Channel& channel, const Objective& objective, const Space& space) {
    for (Message order = channel.receive().second; !order.bytes().empty(); order = channel.receive().second) {
        Trial trial;
        Recipe recipe;
        order.take(trial.id, recipe.kind, recipe.integers, recipe.reals);
        // Rebuilding within the evaluation brings its error, if this rank has another space, back to rank 0.
        const auto at_the_point = [&](const Trial& bare, const Reporter& report) {
            return objective({bare.id, rebuilt(space, recipe)}, report);
        };
        const auto report = [&](double step, double value) { return ask_rank_zero(channel, step, value); };
        const Evaluation evaluation = evaluate(at_the_point, trial, report);
        channel.send(0, Message(Message().put(Mail::evaluation).bytes() + Message::of(evaluation).bytes()));
    }
}

inline Result lead_ranks(const Channel& channel, Dispatcher& dispatcher) {
    std::map<int, Trial> busy;
    std::vector<int> idle;
    for (int rank = channel.size() - 1; rank > 0; --rank) idle.push_back(rank);
    while (!idle.empty() || !busy.empty()) {
        // Results come first: they reach the journal sooner, and the next suggestion learns from them.
        if (idle.empty() || channel.has_mail()) {
            auto [rank, reply] = channel.receive();
            Mail mail = Mail::evaluation;
            reply.take(mail);
            if (mail == Mail::report) {
                CurvePoint point;
                reply.take(point.step, point.value);
                channel.send(rank, Message().put(dispatcher.report(busy.at(rank), point)));
                continue;
            }
            dispatcher.finish(busy.extract(rank).mapped(), reply.evaluation());
            idle.push_back(rank);
            continue;
        }
        const int rank = idle.back();
        idle.pop_back();
        dispatcher.guarded([&] {
            const std::optional<Trial> trial = dispatcher.next();
            if (!trial) return;
            const Point& point = trial->point;
            const Recipe recipe = point.space().large_box() ? portable_recipe(point) : values_recipe(point);
            channel.send(rank, Message().put(trial->id, recipe.kind, recipe.integers, recipe.reals));
            busy.emplace(rank, *trial);
        });
    }
    return dispatcher.close();
}

inline std::optional<Result> optimize_on_ranks(const Objective& objective, const Space& space,
                                               const Directions& directions, const Options& options, MPI_Comm ranks) {
    const Channel channel(ranks);
    if (channel.size() == 1) return optimize_on_threads(objective, space, directions, options);
    if (channel.rank() > 0) {
        evaluate_for_rank_zero(channel, objective, space);
        return std::nullopt;
    }
    // However the run ends, no rank is left waiting.
    const struct Dismissal {
        const Channel& all;
        ~Dismissal() {
            for (int rank = 1; rank < all.size(); ++rank) all.send(rank, Message());
        }
    } dismissal{channel};
    Dispatcher dispatcher(space, directions, options);
    return lead_ranks(channel, dispatcher);
}

}  // namespace detail

namespace mpi {

// Every rank calls it with the same arguments. Rank 0 gets the result, or the error; the others get nothing.
template <class Function>
std::optional<Result> optimize(Function&& objective, const Space& space, const Directions& directions,
                               const Options& options = {}, MPI_Comm communicator = MPI_COMM_WORLD) {
    return detail::optimize_on_ranks(detail::erased(objective), space, directions, options, communicator);
}

}  // namespace mpi
}  // namespace sonde
