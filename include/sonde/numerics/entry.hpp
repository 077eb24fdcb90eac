// The library's few large functions are inline, unless SONDE_COMPILED leaves them to <sonde/compile.hpp>.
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
