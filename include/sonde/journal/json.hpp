// The few JSON forms that a journal uses. Lines are joined as text, so that their keys stay in a readable order.
#pragma once

#include <nlohmann/json.hpp>
#include <sonde/space/parameter.hpp>

namespace sonde::detail {

using Json = nlohmann::json;

// Bytes that are not UTF-8, as in a solver's error message, become U+FFFD.
inline std::string dumped(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

class JsonObject {
public:
    JsonObject& add(const std::string& key, const Json& value) { return add_text(key, dumped(value)); }
    JsonObject& add_text(const std::string& key, const std::string& json) {
        members_ += (members_.empty() ? "" : ",") + dumped(key) + ':' + json;
        return *this;
    }
    std::string text() const { return '{' + members_ + '}'; }

private:
    std::string members_;
};

// nlohmann's own conversions would cut 2.5 to 2, and take true for 1.
template <class Value>
Value read_as(const Json& json, const std::string& name) {
    const auto require = [&](bool holds, const char* what) {
        if (!holds) throw std::runtime_error(in_quotes(name) + " must be " + what);
    };
    if constexpr (std::is_same_v<Value, std::int64_t>) {
        require(json.is_number_integer(), "a whole number");
    } else if constexpr (std::is_same_v<Value, double>) {
        require(json.is_number(), "a number");
    } else if constexpr (std::is_same_v<Value, bool>) {
        require(json.is_boolean(), "true or false");
    } else if constexpr (std::is_same_v<Value, std::string>) {
        require(json.is_string(), "text");
    } else {
        require(json.is_array(), "a list");
        Value list;
        for (const Json& element : json) list.push_back(read_as<typename Value::value_type>(element, name));
        return list;
    }
    return json.get<Value>();
}

// GCC would warn that the result may refer to a temporary key, if that came by reference.
inline const Json& member(const Json& object, std::string_view name) {
    const std::string key(name);
    if (!object.contains(key)) throw std::runtime_error(in_quotes(key) + " is missing");
    return object[key];
}

template <class Value>
Value field(const Json& object, const std::string& key) {
    return read_as<Value>(member(object, key), key);
}

template <class Value>
Value optional_field(const Json& object, const std::string& key, const Value& otherwise = {}) {
    return object.contains(key) ? field<Value>(object, key) : otherwise;
}

// The names of an enumeration's values, in their order.
template <class Enum, std::size_t count>
struct Names {
    std::array<const char*, count> names;

    const char* operator[](Enum value) const { return names[static_cast<std::size_t>(value)]; }

    Enum parse(const std::string& name) const {
        const auto found = std::ranges::find(names, name);
        if (found != names.end()) return static_cast<Enum>(found - names.begin());
        throw std::runtime_error(in_quotes(name) + " must be one of " + listing(count, [&](std::int64_t i) {
                                     return in_quotes(names[static_cast<std::size_t>(i)]);
                                 }));
    }
};

}  // namespace sonde::detail
