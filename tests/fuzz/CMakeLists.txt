# The unit tests run these too, on the seeds and on each input that once broke a parser.
add_library(fuzz_targets STATIC targets.cpp files.cpp values.cpp wire.cpp)
target_link_libraries(fuzz_targets PUBLIC faultdrill_scenarios faultdrill_reports)
target_compile_options(fuzz_targets PRIVATE -O0)

if(FAULTDRILL_FUZZ)
  add_executable(fuzz main.cpp)
  target_link_libraries(fuzz PRIVATE fuzz_targets)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
endif()
