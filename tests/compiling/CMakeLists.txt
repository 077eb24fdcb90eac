# Scripts that run the compiler, to check what must build and what must not.
if(MSVC OR CMAKE_CROSSCOMPILING)
    return()
endif()

set(includes "$<TARGET_PROPERTY:sonde_compiled,INCLUDE_DIRECTORIES>")
# With CXX="ccache g++", the compiler is ccache and the rest are its first arguments.
separate_arguments(first_arguments NATIVE_COMMAND "${CMAKE_CXX_COMPILER_ARG1}")
set(compiler ${CMAKE_CXX_COMPILER} ${first_arguments} -std=c++23 "-I$<JOIN:${includes},$<SEMICOLON>-I>")
add_test(NAME public_names COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/public_names ${compiler} COMMAND_EXPAND_LISTS)
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    add_test(NAME mixed_flags COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/mixed_flags ${compiler} COMMAND_EXPAND_LISTS)
endif()
