# A user's project, which gets Sonde in the way that WAY names, from FROM.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)

if(WAY STREQUAL add_subdirectory)
    add_subdirectory(${FROM} sonde)
elseif(WAY STREQUAL FetchContent)
    include(FetchContent)
    FetchContent_Declare(sonde GIT_REPOSITORY ${FROM} GIT_TAG main)
    FetchContent_MakeAvailable(sonde)
else()
    # As a project that was written for the first release asks.
    find_package(sonde 0.1 REQUIRED PATHS ${FROM} NO_DEFAULT_PATH)
endif()

foreach(property INTERFACE_COMPILE_OPTIONS INTERFACE_COMPILE_DEFINITIONS)
    get_target_property(exported sonde::sonde ${property})
    if(exported)
        message(FATAL_ERROR "sonde::sonde must not impose ${exported}")
    endif()
endforeach()

add_executable(header_only main.cpp)
target_link_libraries(header_only PRIVATE sonde::sonde)

add_executable(compiled main.cpp)
target_link_libraries(compiled PRIVATE sonde::compiled)

# A library of the user's own, which is installed for others to link.
add_library(library STATIC library.cpp)
target_link_libraries(library PRIVATE sonde::compiled)
install(TARGETS library EXPORT library)
install(EXPORT library NAMESPACE installed:: DESTINATION share)

if(INSTALLED_LIBRARY)
    include(${INSTALLED_LIBRARY})
    file(CONFIGURE OUTPUT user.cpp CONTENT "bool tuned();\nint main() { return tuned() ? 0 : 1; }\n")
    add_executable(library_user ${CMAKE_CURRENT_BINARY_DIR}/user.cpp)
    target_link_libraries(library_user PRIVATE installed::library)
endif()
