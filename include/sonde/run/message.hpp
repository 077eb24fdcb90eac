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
        const Outcome& outcome = evaluation.outcome;
        return Message().put(evaluation.kind, outcome.value, outcome.values, outcome.constraints, evaluation.message);
    }
    Evaluation evaluation() {
        Evaluation evaluation;
        Outcome& outcome = evaluation.outcome;
        take(evaluation.kind, outcome.value, outcome.values, outcome.constraints, evaluation.message);
        return evaluation;
    }

private:
    template <class Value>
    void put_one(const Value& value) {
        if constexpr (std::is_scalar_v<Value>) {
            bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
        } else {
            put_one(value.size());
            for (const auto element : value) put_one(element);
        }
    }

    template <class Value>
    void take_one(Value& value) {
        if constexpr (std::is_scalar_v<Value>) {
            if (bytes_.size() - taken_ < sizeof value)
                throw std::runtime_error("a message between processes is cut short");
            std::memcpy(&value, bytes_.data() + taken_, sizeof value);
            taken_ += sizeof value;
        } else {
            std::size_t size = 0;
            take_one(size);
            value.resize(size);
            for (auto& element : value) take_one(element);
        }
    }

    std::string bytes_;
    std::size_t taken_ = 0;
};

}  // namespace sonde::detail
