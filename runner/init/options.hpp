#pragma once

#include <string>
#include <vector>

namespace faultdrill::init {

/// The command line of `faultdrill init`, as it was given.
struct Options {
  std::string stack_file = "faultdrill.yaml";
  std::vector<std::string> command;
  std::vector<std::string> backend_env;
  /// `NAME=VALUE`, or `NAME` for one of faultdrill's own.
  std::vector<std::string> env;
  /// Empty if the other options imply it.
  std::string protocol;
  std::string port_env = "PORT";
  std::string url;
  /// `Name: value`.
  std::vector<std::string> headers;
  std::string listen;
  std::string reset;
  /// `ROUTE=JSON`.
  std::vector<std::string> answers;
  /// Empty for all.
  std::vector<std::string> tools;
  bool allow_writes = false;
  bool force = false;
};

}  // namespace faultdrill::init
