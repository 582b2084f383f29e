find_package(GTest REQUIRED)
include(GoogleTest)

# Tests spend their time waiting, and optimising them would double the build.
add_compile_options(-O0)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support})
target_link_libraries(test_support PUBLIC faultdrill_runner faultdrill_reports GTest::gmock_main httplib::httplib)
target_compile_definitions(test_support PRIVATE FAULTDRILL_PROGRAM="$<TARGET_FILE:faultdrill>"
                                                FAULTDRILL_SOURCE="${PROJECT_SOURCE_DIR}")

# unit: the libraries and the program alone. stacks: other people's software, in real time.
function(faultdrill_tests folder label)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE test_support)
  add_dependencies(${folder}_tests faultdrill)
  set(discovery DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
  # Skipping keeps the processors full, and on full processors every wait has jitter.
  set(quiet *no_jitter*:Inspect.*RandomPolicies:Inspect.GivesPromises*)
  # These start dozens of stacks or make thousands of jumps, so few of them run at once.
  set(heavy *Catalog*:Inspect.ReadsTheDefaults*:PlantedDefects.*)
  gtest_discover_tests(${folder}_tests ${discovery} TEST_FILTER -${quiet}:${heavy} PROPERTIES LABELS ${label})
  gtest_discover_tests(${folder}_tests ${discovery} TEST_FILTER ${quiet} PROPERTIES LABELS ${label} RUN_SERIAL ON)
  gtest_discover_tests(${folder}_tests ${discovery} TEST_FILTER ${heavy} PROPERTIES LABELS ${label} PROCESSORS 3)
endfunction()

faultdrill_tests(unit unit)
target_link_libraries(unit_tests PRIVATE fuzz_targets)
faultdrill_tests(integration stacks)
