// How heddle-sim passes its options to the library that it preloads. Unset means off.
#pragma once

namespace heddle::tools {

inline constexpr char kDeviceVariable[] = "HEDDLE_SIM_DEVICE";
inline constexpr char kStatsVariable[] = "HEDDLE_SIM_STATS";
inline constexpr char kTraceVariable[] = "HEDDLE_SIM_TRACE";
inline constexpr char kReportBoundsVariable[] = "HEDDLE_SIM_REPORT_BOUNDS";
inline constexpr char kHangAfterVariable[] = "HEDDLE_SIM_HANG_AFTER";
inline constexpr char kNoExecuteVariable[] = "HEDDLE_SIM_NO_EXECUTE";

}  // namespace heddle::tools
