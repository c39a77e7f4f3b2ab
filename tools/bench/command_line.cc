#include "tools/bench/command_line.h"

#include <cmath>
#include <map>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "platform/base/status_macros.h"
#include "tools/build_option.h"

namespace heddle::bench {

const char kBenchUsage[] = R"(usage: heddle-bench [OPTION]...
       heddle-bench [OPTION]... FILE --global=SIZE [ARGUMENT]...

Times its own benchmarks, or the kernel in FILE, on one OpenCL device or on several side by side, and checks the results.

  --list-devices                print the devices of every installed driver
  --device=NUMBER|TEXT|all      one from that list; repeat it to compare (default: Heddle's first, or else the first)
  --driver=[LABEL=]LIBRARY      use this driver, not the installed ones; repeat it to compare
  --json=FILE                   write the results as JSON
  --html=FILE                   write them as one web page, with bar charts and a roofline
  --benchmark_list_tests        print the names of the benchmarks
  --benchmark_filter=REGEX      run only those that match, or with a leading - those that do not
  --benchmark_min_time=SECONDS  how long to run each (default: 0.1); Google Benchmark's other options work too
  --version, --help

For a kernel of your own, in OpenCL C or as a program binary:

  --kernel=NAME                 needed if FILE has several
  --global=SIZE                 such as 4M or 1920x1080
  --local=SIZE,...|sweep        the local sizes to try (default: the driver's choice)
  --operations=N, --bytes=N     for each work-item, for rates and the roofline (default: each buffer counts once)
  --tolerance=T                 between devices: relative for floating point, absolute for integers (default: 0.0001)
  -DNAME=VALUE, -IDIRECTORY, -cl-...

  ARGUMENT, one for each parameter:
  int=3  float4=1,2,3,4         a value
  'float[1M]'                   a buffer of random numbers; add =0, =1,2,3, =-5..5, =index or =@FILE for other contents
  'local:int[256]'              local memory; [group] is one element for each work-item
  'image:uchar4[640x480]'       an image, filled as a buffer is
  sampler=nearest|linear
)";

namespace {

using Action = BenchRequest::Action;

absl::Status ParseLocalSizes(const std::string& text, UserKernel& kernel) {
  kernel.sweeps = text == "sweep";
  if (kernel.sweeps) return absl::OkStatus();
  for (const std::string& size : std::vector<std::string>(absl::StrSplit(text, ','))) {
    ASSIGN_OR_RETURN(kernel.local_sizes.emplace_back(), ParseExtent(size));
  }
  return absl::OkStatus();
}

absl::Status SetOption(const std::string& option, const std::string& value, BenchRequest& request) {
  UserKernel& kernel = request.kernel;
  const std::map<std::string, std::string*> texts = {
      {"--json", &request.json_path}, {"--html", &request.html_path}, {"--kernel", &kernel.name}};
  const std::map<std::string, double*> numbers = {{"--operations", &kernel.operations_per_item},
                                                  {"--bytes", &kernel.bytes_per_item},
                                                  {"--tolerance", &request.tolerance}};
  if (texts.contains(option)) {
    *texts.at(option) = value;
  } else if (numbers.contains(option)) {
    if (double& number = *numbers.at(option);
        !absl::SimpleAtod(value, &number) || number < 0 || !std::isfinite(number)) {
      return absl::InvalidArgumentError(absl::StrCat(option, " needs a number that is not negative"));
    }
  } else if (option == "--device" || option == "--driver") {
    (option == "--device" ? request.devices : request.drivers).push_back(value);
  } else if (option == "--global") {
    ASSIGN_OR_RETURN(kernel.global_size, ParseExtent(value));
  } else if (option == "--local") {
    return ParseLocalSizes(value, kernel);
  } else {
    return absl::InvalidArgumentError(absl::StrCat("unknown option '", option, "'; --help explains the usage"));
  }
  return value.empty() ? absl::InvalidArgumentError(absl::StrCat(option, " needs a value")) : absl::OkStatus();
}

// Removes one word from the front of `arguments`, or an option and its value.
absl::Status TakeArgument(std::span<const std::string>& arguments, BenchRequest& request) {
  const auto take = [&] { return arguments.empty() ? "" : std::exchange(arguments, arguments.subspan(1)).front(); };
  const std::map<std::string, Action> actions = {{"--help", Action::kHelp},
                                                 {"-h", Action::kHelp},
                                                 {"--version", Action::kVersion},
                                                 {"--list-devices", Action::kListDevices}};
  std::string word = take();
  if (actions.contains(word)) {
    request.action = actions.at(word);
  } else if (word.starts_with("--benchmark_") || word.starts_with("--v=")) {
    request.library_options.push_back(word);
  } else if (word.starts_with("--")) {
    const size_t equals = word.find('=');
    return SetOption(word.substr(0, equals), equals == std::string::npos ? take() : word.substr(equals + 1), request);
  } else if (word.starts_with('-')) {
    if (word == "-D" || word == "-I") word += take();
    tools::AppendBuildOption(word, request.kernel.build_options);
  } else if (request.kernel.path.empty()) {
    request.kernel.path = word;
  } else {
    ASSIGN_OR_RETURN(request.kernel.arguments.emplace_back(), ParseArgument(word));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<BenchRequest> ParseCommandLine(std::span<const std::string> arguments) {
  BenchRequest request;
  while (!arguments.empty()) RETURN_IF_ERROR(TakeArgument(arguments, request));
  const UserKernel& kernel = request.kernel;
  if (kernel.path.empty() && !(kernel.name.empty() && kernel.build_options.empty() && kernel.global_size.empty() &&
                               kernel.local_sizes.empty() && !kernel.sweeps)) {
    return absl::InvalidArgumentError("those options need a kernel file; --help explains the usage");
  }
  return request;
}

}  // namespace heddle::bench
