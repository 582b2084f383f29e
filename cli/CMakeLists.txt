file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(faultdrill ${sources})
target_link_libraries(faultdrill PRIVATE faultdrill_runner faultdrill_reports CLI11::CLI11 spdlog::spdlog)
faultdrill_embed(faultdrill demo_stacks.inc ${PROJECT_SOURCE_DIR}/examples/gateway/*.yaml)
