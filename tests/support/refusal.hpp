// Checks that a mistake is refused, and with what words.
#pragma once

#include <sonde/numerics/error.hpp>
#include <string>

#include "support/catch.hpp"

// `action` must throw an `Error` whose message holds every one of `parts`.
template <class Error = sonde::UsageError, class Action>
void check_refused(const Action& action, std::initializer_list<std::string> parts) {
    try {
        (void)action();
    } catch (const Error& error) {
        const std::string message = error.what();
        for (const std::string& part : parts) {
            CAPTURE(message, part);
            CHECK(message.contains(part));
        }
        return;
    }
    FAIL_CHECK("nothing was thrown; expected " << *parts.begin());
}
