/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The part of Perfetto's schema that gpuprof reads: for each message, the numbers of its fields.
 * A name that ends in FIELDS is one past the highest. events.c has the kernel's events.
 */
#ifndef GP_PERFETTO_SCHEMA_H
#define GP_PERFETTO_SCHEMA_H

/* clang-format off */
enum /* Trace */ { TRACE_PACKET = 1 };

enum /* TracePacket; TracePacketDefaults has PACKET_CLOCK too */ {
	PACKET_FTRACE = 1,
	PACKET_PROCESS_TREE = 2,
	PACKET_CLOCK_SNAPSHOT = 6,
	PACKET_TIMESTAMP = 8,
	PACKET_SEQUENCE = 10,
	PACKET_INTERNED = 12,
	PACKET_STATS = 35,
	PACKET_PREVIOUS_DROPPED = 42,
	PACKET_PACKAGES = 47,
	PACKET_DEFLATED = 50,
	PACKET_GPU_COUNTERS = 52,
	PACKET_RENDER_STAGE = 53,
	PACKET_CLOCK = 58,
	PACKET_DEFAULTS = 59,
	PACKET_FRAME_TIMELINE = 76,
	PACKET_TRUSTED_PID = 79,
	PACKET_MACHINE = 98,
	PACKET_ZSTD = 133,
};

enum /* TraceStats */ { STATS_BUFFER = 1 };
enum /* TraceStats.BufferStats */ { BUFFER_CHUNKS_OVERWRITTEN = 3, BUFFER_FIELDS };

enum /* ClockSnapshot */ { SNAPSHOT_CLOCK = 1 };
enum /* ClockSnapshot.Clock */ { CLOCK_ID = 1, CLOCK_READING, CLOCK_UNIT_NS = 4, CLOCK_FIELDS };
enum /* BuiltinClock, and the ids that hold within one sequence of packets */ {
	BUILTIN_MONOTONIC_RAW = 5,
	BUILTIN_BOOTTIME = 6,
	FIRST_SEQUENCE_CLOCK = 64,
	FIRST_GLOBAL_CLOCK = 128,
};

enum /* ProcessTree */ { TREE_PROCESS = 1, TREE_THREAD };
enum /* ProcessTree.Process */ { PROCESS_PID = 1, PROCESS_COMMAND = 3, PROCESS_UID = 5 };
enum /* ProcessTree.Thread */ { THREAD_PID = 1, THREAD_NAME, THREAD_TGID, THREAD_FIELDS };
enum /* PackagesList */ { PACKAGES_PACKAGE = 1 };
enum /* PackagesList.PackageInfo */ { PACKAGE_NAME = 1, PACKAGE_UID, PACKAGE_FIELDS };

enum /* FtraceEventBundle */ {
	BUNDLE_CPU = 1,
	BUNDLE_EVENT,
	BUNDLE_LOST,
	BUNDLE_COMPACT,
	BUNDLE_CLOCK,
	BUNDLE_OWN_TIME,
	BUNDLE_BOOT_TIME,
	BUNDLE_ERROR,
	BUNDLE_LAST_READ,
	BUNDLE_PREVIOUS_END,
	BUNDLE_DESCRIPTOR,
	BUNDLE_FIELDS
};
enum /* FtraceClock */ { FTRACE_CLOCK_MONOTONIC_RAW = 4 };
enum /* FtraceEventBundle.CompactSched */ {
	COMPACT_SWITCH_TIME = 1,
	COMPACT_SWITCH_PREV_STATE,
	COMPACT_SWITCH_PID,
	COMPACT_SWITCH_PRIO,
	COMPACT_NAME,
	COMPACT_SWITCH_NAME,
	COMPACT_WAKING_TIME,
	COMPACT_WAKING_PID,
	COMPACT_WAKING_CPU,
	COMPACT_WAKING_PRIO,
	COMPACT_WAKING_NAME,
	COMPACT_WAKING_FLAGS,
	COMPACT_FIELDS
};
enum /* FtraceEvent; any other field is the event itself */ {
	EVENT_TIMESTAMP = 1,
	EVENT_PID = 2,
	EVENT_SWITCH = 4,
	EVENT_FLAGS = 5,
	EVENT_WAKING = 20,
	EVENT_GENERIC = 327,
	EVENT_WORK_PERIOD = 488,
	EVENT_FIRST_DESCRIBED = 65536,
};
enum /* SchedSwitchFtraceEvent */ {
	SWITCH_PREV_COMM = 1,
	SWITCH_PREV_PID,
	SWITCH_PREV_PRIO,
	SWITCH_PREV_STATE,
	SWITCH_NEXT_COMM,
	SWITCH_NEXT_PID,
	SWITCH_NEXT_PRIO,
	SWITCH_FIELDS
};
enum /* SchedWakingFtraceEvent */ {
	WAKING_COMM = 1, WAKING_PID, WAKING_PRIO, WAKING_CPU = 5, WAKING_FIELDS
};
enum /* GpuWorkPeriodFtraceEvent, and two that the reader adds */ {
	PERIOD_UID = 2, PERIOD_PACKAGE = 6, PERIOD_TGID
};
enum /* GenericFtraceEvent */ { GENERIC_NAME = 1, GENERIC_FIELD, GENERIC_FIELDS };
enum /* GenericFtraceEvent.Field */ {
	FIELD_NAME = 1, FIELD_TEXT = 3, FIELD_SIGNED, FIELD_UNSIGNED, FIELD_FIELDS
};
enum /* FtraceEventBundle.GenericEventDescriptor */ {
	DESCRIBED_NUMBER = 1, DESCRIBED_TYPE, DESCRIBED_FIELDS
};
enum /* DescriptorProto */ { TYPE_NAME = 1, TYPE_MEMBER, TYPE_FIELDS };
enum /* FieldDescriptorProto */ { MEMBER_NAME = 1, MEMBER_NUMBER = 3, MEMBER_FIELDS };

enum /* FrameTimelineEvent */ {
	TIMELINE_DISPLAY_START = 2, TIMELINE_SURFACE_START = 4, TIMELINE_END, TIMELINE_FIELDS
};
enum /* FrameTimelineEvent.ActualSurfaceFrameStart; the other two begin alike */ {
	FRAME_COOKIE = 1,
	FRAME_TOKEN,
	SURFACE_DISPLAY_TOKEN,
	SURFACE_PID,
	SURFACE_LAYER,
	SURFACE_PRESENT,
	SURFACE_IS_BUFFER = 11,
	FRAME_FIELDS
};
enum /* FrameTimelineEvent.ActualDisplayFrameStart */ { DISPLAY_PID = 3, DISPLAY_PRESENT };
enum /* FrameTimelineEvent.PresentType */ { PRESENT_DROPPED = 4 };

enum /* InternedData */ {
	INTERNED_CONTEXT = 23, INTERNED_GPU_NAME, INTERNED_GPU_COUNTERS = 47
};
enum /* Each of those three; ContextSpec is like the first */ {
	INTERNED_ID = 1, INTERNED_VALUE, INTERNED_FIELDS
};

enum /* GpuRenderStageEvent */ {
	STAGE_ID = 1,
	STAGE_DURATION,
	STAGE_QUEUE_INDEX,
	STAGE_CONTEXT = 5,
	STAGE_SPECIFICATIONS = 7,
	STAGE_GPU = 11,
	STAGE_QUEUE_ID = 13,
	STAGE_FIELDS
};
enum /* GpuRenderStageEvent.Specifications */ { SPECIFIED_CONTEXT = 1, SPECIFIED_QUEUE };
enum /* GpuRenderStageEvent.Specifications.Description */ { QUEUE_NAME = 1, QUEUE_FIELDS };

enum /* GpuCounterEvent */ {
	COUNTERS_DESCRIPTOR = 1, COUNTERS_SAMPLE, COUNTERS_GPU, COUNTERS_DESCRIPTOR_ID,
	COUNTERS_FIELDS
};
enum /* GpuCounterEvent.GpuCounter */ { SAMPLE_ID = 1, SAMPLE_INTEGER, SAMPLE_REAL, SAMPLE_FIELDS };
enum /* GpuCounterDescriptor */ { DESCRIPTOR_SPEC = 1 };
enum /* GpuCounterDescriptor.GpuCounterSpec */ {
	SPEC_ID = 1, SPEC_NAME, SPEC_UNIT = 7, SPEC_PER_UNIT, SPEC_FIELDS
};
/* clang-format on */

#endif
