# SPDX-License-Identifier: GPL-2.0

# fake_pmu ENGINE...: a stand-in for i915's PMU, mounted over the real ones. Software
# event 0 is cpu-clock, which counts every nanosecond.
fake_pmu() {
	local engine pmu=/sys/bus/event_source/devices/i915_fxgpu.0

	mount -t tmpfs none "${pmu%/*}"
	mkdir -p "$pmu/events"
	echo 1 >"$pmu/type"
	for engine; do
		echo config=0x0 >"$pmu/events/$engine-busy"
		echo ns >"$pmu/events/$engine-busy.unit"
	done
}
