// The outlines of where a function on the unit square exceeds a level, by marching squares.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

namespace sonde::detail::report {

struct Spot {
    double x = 0;
    double y = 0;
    std::int64_t trial = -1;  // that it stands for, if any
};

using Spots = std::vector<Spot>;

// Values at the nodes of an even grid.
struct Field {
    static constexpr int side = 49;

    // In the order of `values`.
    static Spots nodes() {
        Spots all;
        for (int j = 0; j < side; ++j)
            for (int i = 0; i < side; ++i) all.push_back({i / (side - 1.0), j / (side - 1.0)});
        return all;
    }

    // Closed loops, to be filled by the even-odd rule.
    [[nodiscard]] std::vector<Spots> outlines(double level) const {
        // Nodes off the grid are outside, which closes the loops along its border.
        const auto inside = [&](Node node) { return on_grid(node) && at(node) > level; };
        std::map<Edge, Edge> next;
        for (int j = -1; j < side; ++j) {
            for (int i = -1; i < side; ++i) {
                const std::array<Node, 4> corners{{{i, j}, {i + 1, j}, {i + 1, j + 1}, {i, j + 1}}};
                const auto corner = [&](std::size_t k) { return corners[k % 4]; };
                for (std::size_t out = 0; out < 4; ++out) {
                    if (!inside(corner(out)) || inside(corner(out + 1))) continue;
                    std::size_t in = out + 2;
                    while (!inside(corner(in))) ++in;
                    next[{corner(out), corner(out + 1)}] = {corner(in), corner(in - 1)};
                }
            }
        }
        std::vector<Spots> loops;
        while (!next.empty()) {
            loops.emplace_back();
            for (auto link = next.extract(next.begin()); link; link = next.extract(link.mapped()))
                loops.back().push_back(crossing(link.key(), level));
        }
        return loops;
    }

    std::vector<double> values{};

private:
    using Node = std::pair<int, int>;
    using Edge = std::pair<Node, Node>;  // from a node inside to one outside

    static bool on_grid(Node node) {
        return node.first >= 0 && node.first < side && node.second >= 0 && node.second < side;
    }
    [[nodiscard]] double at(Node node) const {
        const int index = node.second * side + node.first;
        return values[static_cast<std::size_t>(index)];
    }

    [[nodiscard]] Spot crossing(const Edge& edge, double level) const {
        const auto [from, to] = edge;
        const double share = on_grid(to) ? (at(from) - level) / (at(from) - at(to)) : 0;
        return {(from.first + share * (to.first - from.first)) / (side - 1),
                (from.second + share * (to.second - from.second)) / (side - 1)};
    }
};

}  // namespace sonde::detail::report
