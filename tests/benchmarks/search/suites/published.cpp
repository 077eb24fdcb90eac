// The two settings in which papers on embeddings report their gaps.
#include "../problems/formulas.hpp"

namespace bench {

const std::vector<Entry>& suite() {
    static const std::vector<Entry> entries = {
        {"branin_in_100", "high", [](Random& r) { return hidden(branin(), 100, 50, r); }},
        {"hartmann6_in_1000", "high", [](Random& r) { return hidden(hartmann6(), 1000, 200, r); }},
    };
    return entries;
}

}  // namespace bench
