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

struct Setting {
    const char* name;
    int Configuration::*field;
    std::vector<std::pair<const char*, int>> choices;
};

// Left out: the randomizing and anti-degeneracy settings, whose results do not repeat, and partial pricing and
// NODE_GUBMODE, which crash together with presolve.
inline const std::vector<Setting> settings = [] {
    using C = Configuration;
    std::vector<Setting> all{
        {"simplex",
         &C::simplex,
         {{"primal_primal", SIMPLEX_PRIMAL_PRIMAL},
          {"dual_primal", SIMPLEX_DUAL_PRIMAL},
          {"primal_dual", SIMPLEX_PRIMAL_DUAL},
          {"dual_dual", SIMPLEX_DUAL_DUAL}}},
        {"crash",
         &C::crash,
         {{"none", CRASH_NONE}, {"most_feasible", CRASH_MOSTFEASIBLE}, {"least_degenerate", CRASH_LEASTDEGENERATE}}},
        {"pricer",
         &C::pricing,
         {{"first_index", PRICER_FIRSTINDEX},
          {"dantzig", PRICER_DANTZIG},
          {"devex", PRICER_DEVEX},
          {"steepest_edge", PRICER_STEEPESTEDGE}}},
        {"scaling",
         &C::scaling,
         {{"none", SCALE_NONE},
          {"extreme", SCALE_EXTREME},
          {"range", SCALE_RANGE},
          {"mean", SCALE_MEAN},
          {"geometric", SCALE_GEOMETRIC},
          {"curtis_reid", SCALE_CURTISREID}}},
        {"node",
         &C::node,
         {{"first", NODE_FIRSTSELECT},
          {"gap", NODE_GAPSELECT},
          {"range", NODE_RANGESELECT},
          {"fraction", NODE_FRACTIONSELECT},
          {"pseudo_cost", NODE_PSEUDOCOSTSELECT},
          {"pseudo_nonint", NODE_PSEUDONONINTSELECT},
          {"pseudo_ratio", NODE_PSEUDORATIOSELECT}}},
        {"branch", &C::branch, {{"ceiling", BRANCH_CEILING}, {"floor", BRANCH_FLOOR}, {"automatic", BRANCH_AUTOMATIC}}},
    };
    const auto add_flags = [&](int C::*field, std::initializer_list<std::pair<const char*, int>> flags) {
        for (const auto& [name, bit] : flags) all.push_back({name, field, {{"off", 0}, {"on", bit}}});
    };
#define FLAG(name) \
    { #name, name }
    add_flags(&C::pricing, {FLAG(PRICE_PRIMALFALLBACK), FLAG(PRICE_ADAPTIVE), FLAG(PRICE_LOOPLEFT),
                            FLAG(PRICE_LOOPALTERNATE), FLAG(PRICE_HARRISTWOPASS), FLAG(PRICE_TRUENORMINIT)});
    add_flags(&C::scaling, {FLAG(SCALE_QUADRATIC), FLAG(SCALE_LOGARITHMIC), FLAG(SCALE_POWER2), FLAG(SCALE_EQUILIBRATE),
                            FLAG(SCALE_INTEGERS), FLAG(SCALE_DYNUPDATE)});
    add_flags(&C::improve,
              {FLAG(IMPROVE_SOLUTION), FLAG(IMPROVE_DUALFEAS), FLAG(IMPROVE_THETAGAP), FLAG(IMPROVE_BBSIMPLEX)});
    add_flags(&C::node,
              {FLAG(NODE_WEIGHTREVERSEMODE), FLAG(NODE_BRANCHREVERSEMODE), FLAG(NODE_GREEDYMODE),
               FLAG(NODE_PSEUDOCOSTMODE), FLAG(NODE_DEPTHFIRSTMODE), FLAG(NODE_DYNAMICMODE), FLAG(NODE_RESTARTMODE),
               FLAG(NODE_BREADTHFIRSTMODE), FLAG(NODE_AUTOORDER), FLAG(NODE_RCOSTFIXING), FLAG(NODE_STRONGINIT)});
    add_flags(&C::presolve,
              {FLAG(PRESOLVE_ROWS), FLAG(PRESOLVE_COLS), FLAG(PRESOLVE_LINDEP), FLAG(PRESOLVE_KNAPSACK),
               FLAG(PRESOLVE_ELIMEQ2), FLAG(PRESOLVE_IMPLIEDFREE), FLAG(PRESOLVE_REDUCEGCD), FLAG(PRESOLVE_PROBEFIX),
               FLAG(PRESOLVE_PROBEREDUCE), FLAG(PRESOLVE_ROWDOMINATE), FLAG(PRESOLVE_COLDOMINATE),
               FLAG(PRESOLVE_MERGEROWS), FLAG(PRESOLVE_IMPLIEDSLK), FLAG(PRESOLVE_COLFIXDUAL), FLAG(PRESOLVE_BOUNDS)});
#undef FLAG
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
