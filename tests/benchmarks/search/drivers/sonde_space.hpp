// A problem's box as Sonde's parameters.
#pragma once

#include <sonde/sonde.hpp>

#include "../problems/problem.hpp"

namespace bench {

inline std::vector<sonde::Parameter> parameters_of(const Box& box) {
    std::vector<sonde::Parameter> parameters;
    for (const auto& [low, high, kind] : box) {
        const std::string name = "x" + std::to_string(parameters.size());
        std::vector<std::string> labels;
        for (int label = 0; kind == Kind::categorical && label <= high; ++label)
            labels.push_back(std::to_string(label));
        parameters.push_back(kind == Kind::real ? sonde::real(name, low, high)
                             : labels.empty()   ? sonde::integer(name, std::llround(low), std::llround(high))
                                                : sonde::categorical(name, labels));
    }
    return parameters;
}

}  // namespace bench
