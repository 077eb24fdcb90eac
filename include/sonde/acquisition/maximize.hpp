// Finds the best score in a domain: scored candidates first, then local steps from the best of them.
#pragma once

#include <limits>
#include <optional>
#include <sonde/acquisition/domain.hpp>
#include <sonde/acquisition/scorer.hpp>
#include <sonde/tuning/tuning.hpp>

namespace sonde::detail {

struct Choice {
    Vector x;
    double score = -std::numeric_limits<double>::infinity();
};

inline std::optional<Vector> place_of(std::optional<Choice> choice) {
    return choice ? std::optional(std::move(choice->x)) : std::nullopt;
}

struct Climbs {
    int starts = effort::starts;
    Climb limits = {effort::climb_evaluations, effort::climb_tolerance, effort::first_step};
};

class Maximizer {
public:
    // Steps are measured in `reach`, the distance along each axis over which the score changes much.
    Maximizer(Scorer& scorer, const Domain& domain, const Vector& reach, Random& random)
        : scorer_(scorer), domain_(domain), reach_(reach), random_(random) {}

    // Empty if the domain accepted nothing that was tried.
    std::optional<Choice> operator()(const Candidates& candidates, const Climbs& climbs = {}) {
        Vector scores = scored(candidates);
        for (int start = 0; start < climbs.starts && start < candidates.size() && !scorer_.samples(); ++start) {
            Choice choice = take_best(candidates, scores);
            improve(choice, climbs.limits);
        }
        return winner_;
    }

private:
    static Choice take_best(const Candidates& candidates, Vector& scores) {
        double* best = std::max_element(scores.data(), scores.data() + scores.size());
        Choice choice{{}, *best};
        candidates.read(best - scores.data(), choice.x);
        *best = -std::numeric_limits<double>::infinity();
        return choice;
    }

    // True once nothing of a lower score can win.
    bool offer(const Choice& choice) {
        if (!(choice.score > (winner_ ? winner_->score : -std::numeric_limits<double>::infinity()))) return true;
        if (domain_.accepts && !domain_.accepts(choice.x)) return false;
        winner_ = choice;
        return true;
    }

    Vector scored(const Candidates& candidates) {
        if (candidates.size() == 0) return {};
        Vector scores = scorer_(candidates.rows(), candidates.size()), left = scores;
        while (!offer(take_best(candidates, left))) continue;
        return scores;
    }

    bool move_to_best(const Candidates& candidates, Choice& choice) {
        if (candidates.size() == 0) return false;
        Vector scores = scored(candidates);
        Choice best = take_best(candidates, scores);
        if (!(best.score > choice.score + 1e-9)) return false;
        choice = std::move(best);
        return true;
    }

    void improve(Choice& choice, const Climb& limits) {
        if (domain_.continuous() && !domain_.repair) {
            choice = climbed(choice.x, limits, true);
            offer(choice);
            return;
        }
        round_relaxed(choice, limits);
        for (int round = 0; round < effort::discrete_rounds; ++round) {
            int steps = 0;
            while (steps < std::min<Index>(effort::most_moves, 1 + effort::move_work / domain_.dimension()) &&
                   move_to_best(neighbours(choice.x), choice))
                ++steps;
            if (round > 0 && steps == 0) break;
            Candidates polished(domain_, 1);
            polished.add(climbed(choice.x, limits, false).x);
            if (!move_to_best(polished, choice)) break;
        }
        if (domain_.repair && domain_.has_continuous_axis()) wander(choice);
    }

    // Quasi-Newton steps on the continuous axes and, if `relaxed`, on the ordered discrete ones.
    Choice climbed(const Vector& from, const Climb& limits, bool relaxed) {
        const Index size = from.size();
        Box box{Vector(size), Vector(size)};
        Choice choice{from};
        for (Index d = 0; d < size; ++d) {
            const bool held = relaxed ? domain_.unordered(d) : domain_.steps(d) != nullptr;
            box.low[d] = held ? 0 : std::min<double>(domain_.box.low[d] - from[d], 0) / reach_[d];
            box.high[d] = held ? 0 : std::max<double>(domain_.box.high[d] - from[d], 0) / reach_[d];
        }
        const auto place = [&](const Vector& step) {
            for (Index d = 0; d < size; ++d) {
                const bool at_low = step[d] < 0 && step[d] <= box.low[d],
                           at_high = step[d] > 0 && step[d] >= box.high[d];
                choice.x[d] = at_low    ? domain_.box.low[d]
                              : at_high ? domain_.box.high[d]
                                        : from[d] + step[d] * reach_[d];
            }
        };
        Vector step = Vector::Zero(size);
        const Differentiable score = [&](const Vector& at, Vector& gradient) {
            place(at);
            const double value = scorer_(choice.x, gradient);
            for (Index d = 0; d < size; ++d) gradient[d] *= reach_[d];
            return value;
        };
        // A climb stalls at the sharp edge of a well-known constraint. So the edge is blurred at first, and sharpened
        // in stages.
        Climb stage = limits;
        if (scorer_.constrained()) stage.evaluations /= 2;
        for (const double softness : effort::softenings) {
            if (!scorer_.constrained()) break;
            scorer_.begin_stage(softness);
            climb(score, box, step, stage);
            stage.first_step = softness;
            if (scorer_.softened()) continue;
            stage.evaluations = 1;  // no wall is left to harden, so it only remains to take the true score
            break;
        }
        scorer_.begin_stage(0);
        choice.score = climb(score, box, step, stage);
        place(step);
        return choice;
    }

    // In a tilted valley no single step leads down, so climb as if integers were real, and try the corners around.
    void round_relaxed(Choice& choice, const Climb& limits) {
        Index ordered = 0;
        for (Index d = 0; d < domain_.dimension(); ++d) ordered += domain_.steps(d) != nullptr && !domain_.unordered(d);
        if (ordered == 0) return;
        const Vector top = climbed(choice.x, limits, true).x;
        const Index count = ordered < 4 ? 8 : effort::roundings;
        Candidates corners(domain_, count);
        corners.add(top);
        Vector x = top;
        for (Index i = 1; i < count; ++i) {
            for (Index d = 0; d < x.size(); ++d) {
                if (const Parameter* parameter = domain_.steps(d); parameter != nullptr && !parameter->unordered())
                    x[d] = top[d] + 1.4 * (random_.uniform() - 0.5) / static_cast<double>(parameter->count());
            }
            corners.add(x);
        }
        move_to_best(corners, choice);
    }

    // Each other label or coarse level, or a random few of very many labels, and one step up and down each other
    // discrete axis. Of very many axes, a random stretch.
    Candidates neighbours(const Vector& centre) {
        constexpr std::int64_t most_labels = effort::most_labels, most_moves = effort::most_neighbours;
        const auto every = [&](Index d) { return domain_.unordered(d) || domain_.coarse(d); };
        const auto moves = [&](Index d) -> std::int64_t {
            if (domain_.steps(d) == nullptr || domain_.box.low[d] == domain_.box.high[d]) return 0;
            return std::min<std::int64_t>(domain_.steps(d)->count() - 1, every(d) ? most_labels : 2);
        };
        Index capacity = 0;
        for (Index d = 0; d < centre.size(); ++d) capacity += moves(d);
        Candidates all(domain_, std::min<Index>(capacity, most_moves));
        Vector x = centre;
        for (Index k = 0, d = random_.below(x.size()); k < x.size() && all.size() < most_moves;
             ++k, d = (d + 1) % x.size()) {
            for (std::int64_t move = 0; move < moves(d); ++move) {
                const Parameter& parameter = *domain_.steps(d);
                const std::int64_t count = parameter.count();
                const std::int64_t ahead = !every(d)                 ? (move == 0 ? 1 : count - 1)
                                           : count > most_labels + 1 ? 1 + random_.below(count - 1)
                                                                     : 1 + move;
                const std::int64_t index = (parameter.index_of(parameter.from_unit(centre[d])) + ahead) % count;
                x[d] = parameter.to_unit(parameter.value_at(index));
                all.add(x);
            }
            x[d] = centre[d];
        }
        return all;
    }

    // Gradients know nothing of known constraints, so shrinking random steps finish the climb along them.
    void wander(Choice& choice) {
        Vector reach = reach_;
        for (int round = 0, misses = 0; round < effort::wander_rounds && misses < effort::wander_misses; ++round) {
            Candidates around(domain_, effort::wander_candidates);
            around.add_near(choice.x, reach, effort::wander_candidates, random_);
            if (move_to_best(around, choice)) continue;
            reach *= 0.1;
            ++misses;
        }
    }

    Scorer& scorer_;
    const Domain& domain_;
    const Vector& reach_;
    Random& random_;
    std::optional<Choice> winner_;
};

}  // namespace sonde::detail
