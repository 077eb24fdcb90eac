// Where functions are compiled. The few large ones are inline, unless SONDE_COMPILED leaves them to compile.hpp.
#pragma once

#if !defined(SONDE_COMPILED) && !defined(SONDE_COMPILING)
#define SONDE_ENTRY inline
#define SONDE_DEFINES_ENTRIES 1
#elif defined(SONDE_COMPILING)
#define SONDE_ENTRY
#define SONDE_DEFINES_ENTRIES 1
#else
#define SONDE_ENTRY
#define SONDE_DEFINES_ENTRIES 0
#endif

// For a function with many callers, each of which would otherwise compile its own copy.
#if defined(__GNUC__)
#define SONDE_OUTLINE [[gnu::noinline]]
#else
#define SONDE_OUTLINE
#endif
