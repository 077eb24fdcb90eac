// 48 settings of the lp_solve library as a space, and the simplex iterations that a problem takes with them.
#pragma once

#include <cmath>
#include <memory>
#include <sonde/sonde.hpp>
#include <stdexcept>
#include <string>
#include <vector>

// Last, because it defines macros with everyday names.
#include <lpsolve/lp_lib.h>

namespace lp_solve {

// A MIPLIB problem among the samples of COIN-OR's CoinUtils, and its known optimum.
struct Problem {
    const char* name;
    double optimum;
};

// lp_solve packs its settings into these numbers.
struct Configuration {
    int simplex = 0, crash = 0, pricing = 0, scaling = 0, improve = 0, node = 0, branch = 0, presolve = 0;
};

using Choices = std::vector<std::pair<const char*, int>>;

struct Setting {
    const char* name;
    int Configuration::* field;
    Choices choices;
};

// Left out: the randomizing and anti-degeneracy settings, whose results do not repeat, and partial pricing and
// NODE_GUBMODE, which crash together with presolve.
inline const std::vector<Setting> settings = [] {
    using C = Configuration;
    std::vector<Setting> all;
    const auto add_choice = [&](const char* name, int C::* field, Choices choices) {
        all.push_back({name, field, std::move(choices)});
    };
    const auto add_flags = [&](int C::* field, const Choices& flags) {
        for (const auto& [name, bit] : flags) add_choice(name, field, {{"off", 0}, {"on", bit}});
    };
#define NAMED(constant) std::pair(#constant, constant)
    add_choice("simplex", &C::simplex,
               {NAMED(SIMPLEX_PRIMAL_PRIMAL), NAMED(SIMPLEX_DUAL_PRIMAL), NAMED(SIMPLEX_PRIMAL_DUAL),
                NAMED(SIMPLEX_DUAL_DUAL)});
    add_choice("crash", &C::crash, {NAMED(CRASH_NONE), NAMED(CRASH_MOSTFEASIBLE), NAMED(CRASH_LEASTDEGENERATE)});
    add_choice("pricer", &C::pricing,
               {NAMED(PRICER_FIRSTINDEX), NAMED(PRICER_DANTZIG), NAMED(PRICER_DEVEX), NAMED(PRICER_STEEPESTEDGE)});
    add_choice("scaling", &C::scaling,
               {NAMED(SCALE_NONE), NAMED(SCALE_EXTREME), NAMED(SCALE_RANGE), NAMED(SCALE_MEAN), NAMED(SCALE_GEOMETRIC),
                NAMED(SCALE_CURTISREID)});
    add_choice("node", &C::node,
               {NAMED(NODE_FIRSTSELECT), NAMED(NODE_GAPSELECT), NAMED(NODE_RANGESELECT), NAMED(NODE_FRACTIONSELECT),
                NAMED(NODE_PSEUDOCOSTSELECT), NAMED(NODE_PSEUDONONINTSELECT), NAMED(NODE_PSEUDORATIOSELECT)});
    add_choice("branch", &C::branch, {NAMED(BRANCH_CEILING), NAMED(BRANCH_FLOOR), NAMED(BRANCH_AUTOMATIC)});
    add_flags(&C::pricing, {NAMED(PRICE_PRIMALFALLBACK), NAMED(PRICE_ADAPTIVE), NAMED(PRICE_LOOPLEFT),
                            NAMED(PRICE_LOOPALTERNATE), NAMED(PRICE_HARRISTWOPASS), NAMED(PRICE_TRUENORMINIT)});
    add_flags(&C::scaling, {NAMED(SCALE_QUADRATIC), NAMED(SCALE_LOGARITHMIC), NAMED(SCALE_POWER2),
                            NAMED(SCALE_EQUILIBRATE), NAMED(SCALE_INTEGERS), NAMED(SCALE_DYNUPDATE)});
    add_flags(&C::improve,
              {NAMED(IMPROVE_SOLUTION), NAMED(IMPROVE_DUALFEAS), NAMED(IMPROVE_THETAGAP), NAMED(IMPROVE_BBSIMPLEX)});
    add_flags(&C::node,
              {NAMED(NODE_WEIGHTREVERSEMODE), NAMED(NODE_BRANCHREVERSEMODE), NAMED(NODE_GREEDYMODE),
               NAMED(NODE_PSEUDOCOSTMODE), NAMED(NODE_DEPTHFIRSTMODE), NAMED(NODE_DYNAMICMODE), NAMED(NODE_RESTARTMODE),
               NAMED(NODE_BREADTHFIRSTMODE), NAMED(NODE_AUTOORDER), NAMED(NODE_RCOSTFIXING), NAMED(NODE_STRONGINIT)});
    add_flags(&C::presolve, {NAMED(PRESOLVE_ROWS), NAMED(PRESOLVE_COLS), NAMED(PRESOLVE_LINDEP),
                             NAMED(PRESOLVE_KNAPSACK), NAMED(PRESOLVE_ELIMEQ2), NAMED(PRESOLVE_IMPLIEDFREE),
                             NAMED(PRESOLVE_REDUCEGCD), NAMED(PRESOLVE_PROBEFIX), NAMED(PRESOLVE_PROBEREDUCE),
                             NAMED(PRESOLVE_ROWDOMINATE), NAMED(PRESOLVE_COLDOMINATE), NAMED(PRESOLVE_MERGEROWS),
                             NAMED(PRESOLVE_IMPLIEDSLK), NAMED(PRESOLVE_COLFIXDUAL), NAMED(PRESOLVE_BOUNDS)});
#undef NAMED
    return all;
}();

inline std::vector<sonde::Parameter> parameters() {
    std::vector<sonde::Parameter> all;
    for (const Setting& setting : settings) {
        std::vector<std::string> labels;
        for (const auto& choice : setting.choices) labels.emplace_back(choice.first);
        all.push_back(sonde::categorical(setting.name, labels));
    }
    return all;
}

// One problem, read and ready to be solved once.
class Solver {
public:
    explicit Solver(const Problem& problem) : optimum_(problem.optimum) {
        std::string path = std::string("/usr/share/coin/Data/Sample/") + problem.name + ".mps";
        model_.reset(read_MPS(path.data(), NEUTRAL));
        if (!model_) throw std::runtime_error("can't read " + path);
    }

    lprec* model() { return model_.get(); }

    void configure(const sonde::Point& x) {
        Configuration chosen;
        for (const Setting& setting : settings) {
            chosen.*setting.field |= setting.choices[static_cast<std::size_t>(x[setting.name])].second;
        }
        set_simplextype(model(), chosen.simplex);
        set_basiscrash(model(), chosen.crash);
        set_pivoting(model(), chosen.pricing);
        set_scaling(model(), chosen.scaling);
        set_improve(model(), chosen.improve);
        set_bb_rule(model(), chosen.node);
        set_bb_floorfirst(model(), chosen.branch);
        set_presolve(model(), chosen.presolve, get_presolveloops(model()));
    }

    // Throws unless the solver proves the known optimum within `limit`: wrong answers are among the cheapest.
    double iterations(double limit = HUGE_VAL) {
        const auto past_limit = [](lprec* lp, void* most) -> int {
            return static_cast<double>(get_total_iter(lp)) > *static_cast<double*>(most);
        };
        put_abortfunc(model(), past_limit, &limit);
        const int status = solve(model());
        if (past_limit(model(), &limit)) throw std::runtime_error("too many iterations");
        if (status != OPTIMAL) throw std::runtime_error(get_statustext(model(), status));
        if (std::abs(get_objective(model()) - optimum_) > 1e-3) throw std::runtime_error("a wrong optimum");
        return static_cast<double>(get_total_iter(model()));
    }

private:
    std::unique_ptr<lprec, void (*)(lprec*)> model_{nullptr, delete_lp};
    double optimum_;
};

}  // namespace lp_solve
