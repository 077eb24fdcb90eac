// Defines the large functions for a program built with SONDE_COMPILED. Include it first, in exactly one source file.
#pragma once

#ifdef SONDE_ENTRY
#error "Include <sonde/compile.hpp> before any other header of Sonde, in a source file of its own."
#endif
#define SONDE_COMPILING

#include <sonde/csv.hpp>
#include <sonde/report.hpp>
#include <sonde/sonde.hpp>

#if __has_include(<nlohmann/json.hpp>) && !defined(SONDE_INLINE_JOURNAL)
#include <sonde/journal.hpp>
#endif
