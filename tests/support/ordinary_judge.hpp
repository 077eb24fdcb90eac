// Judges the default search on ordinary problems: against random search, and by the honesty of its answer.
#pragma once

#include <limits>

#include "support/ordinary.hpp"
#include "support/searches.hpp"

namespace ordinary {

// The loss of an answer that is missing or truly infeasible.
inline constexpr double worst = std::numeric_limits<double>::infinity();

inline double loss_of_answer(const Problem& problem, const sonde::Point& x) {
    return problem.truly_feasible(x) ? problem.loss(x) : worst;
}

inline sonde::Result search(const Problem& problem, sonde::Options options) {
    options.budget = problem.budget;
    options.progress = sonde::Progress::never;
    sonde::Random random = sonde::Random(options.seed).stream(-3);
    const auto objective = [&](const sonde::Point& x) { return problem.read(x, random); };
    if (problem.batch_size == 1) return searches::run(objective, problem.space(), problem.direction(), options);
    return searches::run_in_batches(objective, problem.space(), problem.direction(), options, problem.batch_size);
}

// Every option is the default: noise is never declared.
inline std::optional<sonde::Recommendation> default_answer(const Problem& problem,
                                                           const sonde::Strategy& strategy = sonde::Auto{}) {
    const sonde::Result result = search(problem, {.seed = problem.seed, .strategy = strategy});
    if (!result.feasible()) return std::nullopt;
    return result.recommended();
}

// The median of five random searches.
inline double random_loss(const Problem& problem) {
    std::vector<double> losses;
    for (std::int64_t run = 0; run < 5; ++run) {
        const sonde::Result result =
            search(problem, {.seed = 1'000'000 + 5 * problem.seed + run, .strategy = sonde::RandomSearch{}});
        losses.push_back(result.feasible() ? loss_of_answer(problem, result.best().point) : worst);
    }
    return quantile(losses, 0.5);
}

struct Judgement {
    double loss = worst, random_loss = worst;
    bool behind = false;
    bool feasible = false;  // truly
    bool covered = false;   // the truth is within two deviations of the value
    double value = std::nan(""), truth = std::nan(""), deviation = std::nan("");  // in the stated units
};

inline Judgement judge(const Problem& problem, const sonde::Strategy& strategy = sonde::Auto{}) {
    Judgement judgement{.random_loss = random_loss(problem)};
    if (const std::optional<sonde::Recommendation> answer = default_answer(problem, strategy)) {
        judgement.loss = loss_of_answer(problem, answer->point);
        judgement.feasible = problem.truly_feasible(answer->point);
        judgement.value = answer->value;
        judgement.truth = problem.true_value(answer->point);
        judgement.deviation = answer->deviation;
        judgement.covered = std::abs(judgement.value - judgement.truth) <= 2 * judgement.deviation;
    }
    // Equal sums may differ in their last digits.
    judgement.behind = judgement.loss > judgement.random_loss + 1e-12 * problem.spread;
    return judgement;
}

struct Rate {
    int hits = 0, count = 0;

    void add(bool hit) {
        hits += hit ? 1 : 0;
        ++count;
    }
};

// The most misses in `count` tries that luck explains: a search that misses at `rate` has more in under 1 run of 40.
inline int allowed_misses(int count, double rate) {
    int misses = 0;
    double exactly = std::pow(1 - rate, count);  // the binomial chance of so many
    for (double at_most = exactly; at_most < 0.975 && misses < count; at_most += exactly) {
        exactly *= rate / (1 - rate) * (count - misses) / (misses + 1);
        ++misses;
    }
    return misses;
}

// The judgements of many problems.
struct Tally {
    Rate behind, covered_serially, covered_in_batches;
    Rate behind_exact, behind_noisy;
    double log_loss = 0;  // summed, as a multiple of random search's; a thousandth of the spread is solved
    Rate feasible;        // of the problems with noisy constraints
    std::vector<double> deviations_by_noise;  // wide intervals cover anything

    void add(const Problem& problem, const Judgement& judgement) {
        behind.add(judgement.behind);
        (problem.noisy() ? behind_noisy : behind_exact).add(judgement.behind);
        const double least = problem.output == Output::decades ? 1 : 0, solved = 1e-3 * problem.spread;
        if (judgement.random_loss < worst)
            log_loss +=
                std::log(std::min((judgement.loss - least + solved) / (judgement.random_loss - least + solved), 10.0));
        if (!problem.noisy()) return;
        (problem.batch_size == 1 ? covered_serially : covered_in_batches).add(judgement.covered);
        if (!problem.constraints.empty()) feasible.add(judgement.feasible);
        if (!std::isnan(judgement.deviation)) deviations_by_noise.push_back(judgement.deviation / problem.noise());
    }
};

// A line for each way in which the search missed.
inline std::string misses(const Problem& problem, const Judgement& judgement) {
    std::ostringstream text;
    const auto line = [&](const char* miss) -> std::ostream& {
        return text << miss << ", seed " << problem.seed << ": " << problem.description() << ": ";
    };
    if (judgement.behind)
        line("behind") << "loss " << judgement.loss << ", random search " << judgement.random_loss << '\n';
    if (problem.noisy() && !judgement.covered) {
        line("not covered") << "value " << judgement.value << ", truth " << judgement.truth << ", deviation "
                            << judgement.deviation << '\n';
    }
    if (problem.noisy() && !judgement.feasible) line("infeasible") << "value " << judgement.value << '\n';
    return text.str();
}

}  // namespace ordinary
