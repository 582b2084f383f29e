cmake_minimum_required(VERSION 3.25)
project(faultdrill VERSION 0.3.0 LANGUAGES CXX)

option(FAULTDRILL_TESTS "Build the tests" OFF)
option(FAULTDRILL_FUZZ "Build the fuzzer, with clang" OFF)
set(FAULTDRILL_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize takes them")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Most of a file's time goes on its headers, so files are compiled and linted in batches.
option(CMAKE_UNITY_BUILD "Compile several files as one" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

find_package(Boost 1.81 CONFIG REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(simdjson REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)
include(cmake/Httplib.cmake)

include(GNUInstallDirs)
include(cmake/Folder.cmake)
include(cmake/Embed.cmake)

foreach(folder common/base common/config common/history common/net fakebackend driver gateway assertions scenarios
               runner reports cli)
  add_subdirectory(${folder})
endforeach()

include(cmake/Package.cmake)

if(FAULTDRILL_TESTS OR FAULTDRILL_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
if(FAULTDRILL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
