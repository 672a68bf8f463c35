# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Makes what phones record. The filters read standard input.
. "$TOP/userspace/tests/lib/reader.sh"

LIB=$TOP/userspace/tests/lib

# phone FRAMES [AWK_OPTION...]: the scene of phone.awk, as text.
phone() {
	printf '# tracer: nop\n#\n'
	awk -v frames="$1" "${@:2}" -f "$LIB/phone.awk" | sort -s -n -k1,1 | cut -d' ' -f2-
}

# packets [AWK_OPTION...]: that text as Perfetto's packets, still in protobuf's text form.
packets() {
	grep -v '^#' | awk "$@" -f "$LIB/to_perfetto.awk"
}

encode() {
	protoc -I "$LIB" --encode=Trace perfetto.proto
}

# packet_of FIELD: one packet that holds these bytes.
packet_of() {
	echo "packet{$1:\"$(od -An -v -to1 | tr -d '\n' | tr ' ' '\134')\"}" | encode
}

# The viewer that a page starts with. A comment in it looks like an event.
viewer() {
	echo '<!DOCTYPE html><html><head><script>'
	printf 'var table="%*s";\n' "$1" '[000] 1.0: '
	echo '// decoy-5 [000] .... 5.000000: adreno_cmdbatch_queued: ctx=1 ts=1 flags=EOF'
	printf 'var more="%*s";</script></head><body>\n' "$1" ''
}

# new_page SCRIPT_BYTES [APP]: has a list of tasks, and no TGID column.
new_page() {
	local block='<script class="trace-data" type="application/text">'

	viewer "$1"
	cat <<END
  $block
PROCESS DUMP
USER           PID  PPID     VSZ    RSS WCHAN  PC S NAME                        COMM
root            90     2       0      0 0       0 S [kgsl_worker]               kgsl_worker
system         400     1 2200000  20000 ep_poll 0 S /system/bin/surfaceflinger  surfaceflinger
u0_a100        700   600 5100000 150000 ep_poll 0 S ${2-com.example.fun}  app_process64
shell          900   800   10000   2000         0 R hog                         hog
USER           PID   TID CMD
system         400   410 TimerDispatch
u0_a100        700   710 RenderThread
u0_a100        700   720 loader
  </script>
  $block
END
	sed 's/ ([ 0-9-]*)//'
	printf '  </script>\n  %s\n{"traceEvents": [], "metadata": {}}  </script></body>\n' "$block"
}

# old_page SCRIPT_BYTES: has the events in a string of JavaScript.
old_page() {
	viewer "$1"
	printf '<script>\nvar linuxPerfData = "\\\n'
	sed 's/$/\\n\\/; s/tracing_mark_write:/0:/'
	printf '%s\n' '           dummy-0000  [000] 0.0: 0: trace_event_clock_sync: parent_ts=0.0\n";' \
		'</script></body>'
}

atrace_z() {
	printf 'capturing trace... done\nTRACE:\n'
	pigz -z
}
