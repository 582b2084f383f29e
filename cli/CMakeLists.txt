file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(faultdrill ${sources})
target_link_libraries(faultdrill PRIVATE faultdrill_runner faultdrill_reports CLI11::CLI11 spdlog::spdlog)
# It makes the driver a fifth faster than glibc's allocator does. A sanitizer brings its own.
if(NOT FAULTDRILL_SANITIZE)
  find_package(mimalloc REQUIRED)
  target_link_libraries(faultdrill PRIVATE mimalloc)
endif()
faultdrill_embed(faultdrill demo_stacks.inc ${PROJECT_SOURCE_DIR}/examples/gateway/*.yaml)

# The program writes these from its own tables, so they cannot fall behind it.
set(share ${CMAKE_CURRENT_BINARY_DIR}/share)
file(MAKE_DIRECTORY ${share}/bash-completion/completions ${share}/zsh/vendor-completions ${share}/faultdrill)
add_custom_command(TARGET faultdrill POST_BUILD
                   COMMAND faultdrill completion bash > ${share}/bash-completion/completions/faultdrill
                   COMMAND faultdrill completion zsh > ${share}/zsh/vendor-completions/_faultdrill)
foreach(kind stack-file scenario-file serve-file)
  add_custom_command(TARGET faultdrill POST_BUILD
                     COMMAND faultdrill schema ${kind} > ${share}/faultdrill/${kind}.schema.json)
endforeach()
install(TARGETS faultdrill)
install(DIRECTORY ${share}/ TYPE DATA)
