// Plain bytes that carry recipes and evaluations between processes of one program.
#pragma once

#include <cstring>
#include <sonde/run/objective.hpp>

namespace sonde::detail {

// Values come out in the order in which they went in.
class Message {
public:
    explicit Message(std::string bytes = {}) : bytes_(std::move(bytes)) {}

    const std::string& bytes() const { return bytes_; }

    template <class... Values>
    Message& put(const Values&... values) {
        (put_one(values), ...);
        return *this;
    }
    template <class... Values>
    void take(Values&... values) {
        (take_one(values), ...);
    }

    static Message of(const Evaluation& evaluation) {
        return Message().put(evaluation.kind, evaluation.outcome, evaluation.message);
    }
    Evaluation evaluation() {
        Evaluation evaluation;
        take(evaluation.kind, evaluation.outcome, evaluation.message);
        return evaluation;
    }

private:
    // Calls `visit` with every member of a part of an outcome. A member that is added there and not here doesn't
    // compile.
    template <class Record, class Visit>
    static void with_members(Record& record, const Visit& visit) {
        if constexpr (std::is_same_v<const Record, const Outcome>) {
            auto& [value, values, constraints, deviation, limits, metrics, residuals, cost] = record;
            visit(value, values, constraints, deviation, limits, metrics, residuals, cost);
        } else if constexpr (std::is_same_v<const Record, const Limit>) {
            auto& [name, value, low, high] = record;
            visit(name, value, low, high);
        } else {
            auto& [name, value] = record;
            visit(name, value);
        }
    }

    template <class Value>
    void put_one(const Value& value) {
        if constexpr (std::is_scalar_v<Value>) {
            bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
        } else if constexpr (requires { value.has_value(); }) {
            put(value.has_value(), value.value_or(0));
        } else if constexpr (requires { value.size(); }) {
            put_one(value.size());
            for (const auto& element : value) put_one(element);
        } else {
            with_members(value, [this](const auto&... members) { this->put(members...); });
        }
    }

    template <class Value>
    void take_one(Value& value) {
        if constexpr (std::is_scalar_v<Value>) {
            if (bytes_.size() - taken_ < sizeof value)
                throw std::runtime_error("a message between processes is cut short");
            std::memcpy(&value, bytes_.data() + taken_, sizeof value);
            taken_ += sizeof value;
        } else if constexpr (requires { value.has_value(); }) {
            bool held = false;
            take(held, value.emplace());
            if (!held) value.reset();
        } else if constexpr (requires { value.size(); }) {
            std::size_t size = 0;
            take_one(size);
            value.resize(size);
            for (auto& element : value) take_one(element);
        } else {
            with_members(value, [this](auto&... members) { this->take(members...); });
        }
    }

    std::string bytes_;
    std::size_t taken_ = 0;
};

}  // namespace sonde::detail
