# SPDX-License-Identifier: GPL-2.0
# Turns the lines of phone.awk into the text form of perfetto.proto, a packet to a line. As on a
# phone, each CPU's events of 100 ms are one bundle, and the list of tasks comes last.
#
# With -v compact=1, scheduling is in columns. With -v generic=1, the GPU's events name themselves.

function intern(cpu, name) {
	if (!((cpu, name) in interned)) {
		interned[cpu, name] = names[cpu]++
		column("intern_table", "\"" name "\"")
	}
	return interned[cpu, name]
}

function column(name, value) {
	columns[cpu] = columns[cpu] " " name ":" value
}

function time_column(name) {
	column(name, sprintf("%.0f", ns - last[cpu, name]))
	last[cpu, name] = ns
}

function flush(cpu) {
	for (cpu = 7; cpu >= 0; cpu--)
		if (events[cpu] columns[cpu] != "")
			print "packet{trusted_packet_sequence_id:2 ftrace_events{cpu:" cpu events[cpu] \
				(columns[cpu] == "" ? "" : " compact_sched{" columns[cpu] "}") "}}"
	split("", events)
	split("", columns)
	split("", interned)
	split("", names)
	split("", last)
}

function add(text) {
	events[cpu] = events[cpu] sprintf(" event{timestamp:%.0f pid:%d %s}", ns, pid, text)
}

function add_compact() {
	if (name == "sched_switch") {
		time_column("switch_timestamp")
		column("switch_prev_state", value["prev_state"])
		column("switch_next_pid", value["next_pid"])
		column("switch_next_prio", 120)
		column("switch_next_comm_index", intern(cpu, value["next_comm"]))
	} else {
		time_column("waking_timestamp")
		column("waking_pid", value["pid"])
		column("waking_target_cpu", 1)
		column("waking_prio", 120)
		column("waking_comm_index", intern(cpu, value["comm"]))
		column("waking_common_flags", flags)
	}
}

BEGIN {
	split("ctx id ts timestamp iowait io_wait EOF 256 R 0 S 1 D 2 001 1", words)
	for (i = 1; i in words; i += 2)
		spelt[words[i]] = words[i + 1]
}

{
	gsub(/\( */, "(")
	pid = comm = $1
	sub(/.*-/, "", pid)
	sub(/-[0-9]+$/, "", comm)
	if (pid + 0)
		task[pid] = "threads{tid:" pid " tgid:" substr($2, 2) + 0 " name:\"" comm "\"}"
	cpu = substr($3, 2) + 0
	flags = $4 ~ /h/ ? 9 : 1
	split($5, stamp, /[.:]/)
	ns = stamp[1] * 1e9 + stamp[2] * 1000
	if (int(ns / 1e8) != turn)
		flush()
	turn = int(ns / 1e8)

	name = substr($6, 1, length($6) - 1)
	named = typed = ""
	for (i = 7; i <= NF; i++) {
		if (split($i, pair, "=") != 2)
			continue
		key = pair[1] in spelt ? spelt[pair[1]] : pair[1]
		value[key] = pair[2] in spelt ? spelt[pair[2]] : pair[2]
		typed = typed " " key ":" (key ~ /comm/ ? "\"" value[key] "\"" : value[key])
		named = named " field{name:\"" key "\" uint_value:" value[key] "}"
	}
	if (name == "tracing_mark_write")
		add("print{buf:\"" substr($0, index($0, $6) + length($6) + 1) "\\n\"}")
	else if (compact && name ~ /^sched_(switch|waking)/)
		add_compact()
	else if (generic && name !~ /^sched_/)
		add("generic{event_name:\"" name "\"" named "}")
	else
		add("common_flags:" flags " " (name ~ /^adreno/ ? "kgsl_" : "") name "{" typed "}")
}

END {
	flush()
	printf "packet{process_tree{"
	for (pid = 1; pid < 1000; pid++)
		if (pid in task)
			printf " %s", task[pid]
	print "}}"
}
