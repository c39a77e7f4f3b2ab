#include "tools/bench/run/comparison.h"

#include <algorithm>
#include <deque>
#include <optional>

#include "absl/strings/str_cat.h"
#include "benchmark/benchmark.h"
#include "platform/base/status_macros.h"
#include "tools/bench/run/compare_outputs.h"
#include "tools/bench/run/worker_process.h"

namespace heddle::bench {
namespace {

class SilentReporter : public benchmark::BenchmarkReporter {
  bool ReportContext(const Context&) override { return true; }
  void ReportRuns(const std::vector<Run>&) override {}
};

void SetCounters(benchmark::State& state, const Work& work) {
  if (work.items != 0) state.SetItemsProcessed(state.iterations() * work.items);
  if (work.bytes != 0) state.SetBytesProcessed(state.iterations() * work.bytes);
  if (work.operations != 0)
    state.counters["ops"] = benchmark::Counter(work.operations, benchmark::Counter::kIsIterationInvariantRate);
}

class Runner {
 public:
  explicit Runner(const Comparison& comparison) : comparison_(comparison), results_{.rows = comparison.rows} {
    for (const ListedDevice& device : comparison.devices) {
      workers_.emplace_back(device.driver, comparison.worker_arguments);
      results_.devices.push_back(device.info);
    }
    for (Row& row : results_.rows) row.measurements.resize(workers_.size());
  }

  void Measure(benchmark::State& state, size_t row, size_t device) {
    if (row != current_row_) FinishRow();
    current_row_ = row;
    comparison_.on_start(row, device);
    absl::Status& status = results_.rows[row].measurements[device].status;
    status.Update(RunBatch(state, results_.rows[row], device));
    if (!status.ok()) state.SkipWithError(std::string(status.message()).c_str());
  }

  Results Finish() {
    FinishRow();
    return results_;
  }

 private:
  // The outputs that others are compared with, and whose they are.
  struct Reference {
    size_t owner;
    std::vector<Output> outputs;
  };

  absl::Status RunBatch(benchmark::State& state, Row& row, size_t device) {
    const auto ask = [&](uint64_t runs, bool checks) {
      return workers_[device].Ask({comparison_.devices[device].index, row.name, runs, checks});
    };
    RETURN_IF_ERROR(ask(0, false).status());
    Reply timed;
    while (state.KeepRunningBatch(state.max_iterations)) {
      ASSIGN_OR_RETURN(timed, ask(state.max_iterations, false));
    }
    SetCounters(state, timed.work);
    // The longest batch counts, or among its repetitions the fastest.
    Measurement& kept = row.measurements[device];
    const Measurement batch = {
        .runs = static_cast<uint64_t>(state.max_iterations), .seconds = timed.picoseconds * 1e-12, .work = timed.work};
    if (batch.runs > kept.runs || batch.seconds < kept.seconds) kept = batch;
    ASSIGN_OR_RETURN(Reply checked, ask(0, true));
    return row.is_users ? Compare(device, std::move(checked.outputs)) : absl::OkStatus();
  }

  absl::Status Compare(size_t device, std::vector<Output> outputs) {
    if (!of_row_ || of_row_->owner == device) {
      of_row_ = {device, std::move(outputs)};
    } else if (const auto difference = FindDifference(outputs, of_row_->outputs, comparison_.tolerance)) {
      return absl::DataLossError(
          absl::StrCat("differs from ", results_.devices[of_row_->owner].label, ": ", *difference));
    }
    return absl::OkStatus();
  }

  // A kernel's results may rightly depend on the local size, so a difference between rows is only noted.
  void FinishRow() {
    if (!current_row_) return;
    Row& row = results_.rows[*current_row_];
    if (of_row_ && of_first_row_ && FindDifference(of_row_->outputs, of_first_row_->outputs, comparison_.tolerance)) {
      row.note = "results differ from those of " + results_.rows[of_first_row_->owner].name;
    } else if (of_row_ && !of_first_row_) {
      if (of_row_->outputs.empty()) row.note = "the kernel changes none of its buffers";
      of_first_row_ = {*current_row_, std::move(of_row_->outputs)};
    }
    of_row_.reset();
    comparison_.on_finish(*current_row_, row);
  }

  const Comparison& comparison_;
  Results results_;
  std::deque<WorkerProcess> workers_;
  std::optional<size_t> current_row_;
  std::optional<Reference> of_row_;        // Owned by a device.
  std::optional<Reference> of_first_row_;  // Owned by a row.
};

}  // namespace

Results Run(const Comparison& comparison) {
  Runner runner(comparison);
  const std::vector<ListedDevice>& devices = comparison.devices;
  for (size_t row = 0; row < comparison.rows.size(); ++row) {
    for (size_t device = 0; device < devices.size(); ++device) {
      const std::string name = comparison.rows[row].name + (devices.size() > 1 ? "/" + devices[device].info.label : "");
      benchmark::RegisterBenchmark(name.c_str(),
                                   [=, &runner](benchmark::State& state) { runner.Measure(state, row, device); })
          ->UseRealTime()
          ->Unit(benchmark::kMicrosecond);
    }
  }
  for (const ListedDevice& device : devices) {
    benchmark::AddCustomContext(devices.size() > 1 ? device.info.label : "device", device.info.description());
  }
  SilentReporter silent;
  benchmark::RunSpecifiedBenchmarks(comparison.uses_library_display ? nullptr : &silent, "all");
  return runner.Finish();
}

}  // namespace heddle::bench
