// Tunes zstd for a small device: the fewest bytes for some licence texts, from a compressor that fits in 256 KiB.
// Debian packages: libzstd-dev
// Libraries: zstd
#include <zstd.h>

#include <fstream>
#include <iostream>
#include <iterator>
#include <memory>
#include <sonde/sonde.hpp>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace {

struct Cost {
    double bytes;
    double kibibytes;  // of the compressor's memory
};

std::size_t checked(std::size_t code) {
    if (ZSTD_isError(code) != 0) throw std::runtime_error(ZSTD_getErrorName(code));
    return code;
}

Cost compress(const std::string& text, const std::vector<std::pair<ZSTD_cParameter, std::int64_t>>& settings) {
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    for (const auto& [parameter, value] : settings)
        checked(ZSTD_CCtx_setParameter(context.get(), parameter, static_cast<int>(value)));
    std::string packed(ZSTD_compressBound(text.size()), '\0');
    const std::size_t bytes =
        checked(ZSTD_compress2(context.get(), packed.data(), packed.size(), text.data(), text.size()));
    return {static_cast<double>(bytes), static_cast<double>(ZSTD_sizeof_CCtx(context.get())) / 1024};
}

}  // namespace

int main() {
    std::string text;
    for (const std::string name : {"Apache-2.0", "Artistic", "GFDL-1.3", "GPL-2", "GPL-3", "LGPL-2.1", "MPL-2.0"}) {
        std::ifstream file("/usr/share/common-licenses/" + name);
        text.append(std::istreambuf_iterator<char>(file), {});
    }
    if (text.empty()) {
        std::cerr << "This example compresses Debian's /usr/share/common-licenses, which is not here.\n";
        return 1;
    }

    // The labels are in the order of ZSTD_strategy.
    const sonde::Space space{sonde::categorical("strategy", {"fast", "dfast", "greedy", "lazy", "lazy2", "btlazy2",
                                                             "btopt", "btultra", "btultra2"}),
                             sonde::integer("window_log", 10, 18),
                             sonde::integer("hash_log", 6, 18),
                             sonde::integer("chain_log", 6, 18),
                             sonde::integer("search_log", 1, 9),
                             sonde::integer("min_match", 3, 7),
                             sonde::integer("target_length", 1, 999, sonde::log_scale)};

    const auto objective = [&](const sonde::Point& x) {
        const Cost cost = compress(text, {{ZSTD_c_strategy, ZSTD_fast + x.integer("strategy")},
                                          {ZSTD_c_windowLog, x.integer("window_log")},
                                          {ZSTD_c_hashLog, x.integer("hash_log")},
                                          {ZSTD_c_chainLog, x.integer("chain_log")},
                                          {ZSTD_c_searchLog, x.integer("search_log")},
                                          {ZSTD_c_minMatch, x.integer("min_match")},
                                          {ZSTD_c_targetLength, x.integer("target_length")}});
        return sonde::Outcome{.value = cost.bytes, .constraints = {cost.kibibytes - 256}};
    };
    std::cout << sonde::optimize(objective, space, sonde::minimize, {.budget = 60}) << '\n';

    const sonde::Options random{.budget = 60, .strategy = sonde::RandomSearch{}};
    std::cout << "Random search: " << sonde::optimize(objective, space, sonde::minimize, random).best().value
              << " bytes\n";
    for (const int level : {-5, 1, 3, 19}) {
        const Cost cost = compress(text, {{ZSTD_c_compressionLevel, level}});
        std::cout << "Level " << level << ": " << cost.bytes << " bytes, using " << cost.kibibytes << " KiB\n";
    }
}
