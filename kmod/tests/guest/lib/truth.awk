# SPDX-License-Identifier: GPL-2.0
# Compare the records of truth.sh's scene_records. Prints a table as TAP comments, and writes
# each figure that is out of tolerance to the file "faults", after its kind.

function fault(kind, text) {
	print kind, text >faults
}

function distance(a, b) {
	return a > b ? a - b : b - a
}

function row(kind, name, allowed_ns,    true_ns, i, got, line) {
	true_ns = busy["model", name]
	line = sprintf("# %-12s %-8s true %9.2f ms", scene, name, true_ns / 1e6)
	for (i = 1; i <= 2; i++) {
		got = busy[source[i], name]
		line = line sprintf("   %s %9.2f %+7.2f%%", source[i], got / 1e6,
				    true_ns ? 100 * (got - true_ns) / true_ns : 0)
		if (distance(got, true_ns) > allowed_ns)
			fault(kind, sprintf("%s: %.3f ms in %s, not %.3f", name, got / 1e6, source[i],
					    true_ns / 1e6))
	}
	print line
}

function remember(list, name) {
	if (!((list, name) in seen))
		names[list, ++count[list]] = name
	seen[list, name]
}

# A process's jobs on one class of engine end in the same order in the model and in the report.
function add_job(from, process,    queue, i) {
	queue = v["engine"]
	sub(/[0-9]+$/, "", queue)
	queue = process " on " queue
	remember("queues", queue)
	for (i = ++jobs[from, queue]; i > 1 && end[from, queue, i - 1] > v["end_ns"] + 0; i--) {
		end[from, queue, i] = end[from, queue, i - 1]
		run[from, queue, i] = run[from, queue, i - 1]
		flagged[from, queue, i] = flagged[from, queue, i - 1]
	}
	end[from, queue, i] = v["end_ns"] + 0
	run[from, queue, i] = v["run_ns"]
	flagged[from, queue, i] = v["estimated"] == 1 || v["run_ns"] == ""
}

# From the last job back, for the recording may have begun late.
function compare_jobs(queue,    i, j, error) {
	i = jobs["model", queue] + 0
	j = jobs["report", queue] + 0
	if (i != j)
		fault("count", queue ": " j " jobs in the report, not " i)
	for (; i && j; j--) {
		error = distance(run["report", queue, j], run["model", queue, i])
		compared++
		if (flagged["report", queue, j])
			estimates++
		else if (error > worst)
			worst = error
		if (!flagged["report", queue, j] && error > 1e5)
			fault("job", sprintf("%s, job %d: %.3f ms, not %.3f", queue, i,
					     run["report", queue, j] / 1e6, run["model", queue, i] / 1e6))
		i--
	}
}

BEGIN {
	split("debugfs report", source)
	printf "" >faults
}

{
	split("", v)
	for (i = 1; i <= NF; i++)
		if (split($i, pair, "=") == 2)
			v[pair[1]] = pair[2]
	process = v["from"] == "model" ? "load" v["tag"] : v["comm"]
	is_load = process ~ /^load[1-9]/
}

v["kind"] == "clients" && is_load {
	remember("processes", process)
	busy[v["from"], process] += v["busy_ns"]
}

v["kind"] == "engines" && v["busy_ns"] > 0 {
	remember("engines", v["engine"])
	busy[v["from"], v["engine"]] += v["busy_ns"]
}

v["kind"] == "jobs" && is_load && v["start_ns"] != "" {
	if (!(v["from"] in first_start) || v["start_ns"] < first_start[v["from"]])
		first_start[v["from"]] = v["start_ns"] + 0
	if (v["end_ns"] > last_end[v["from"]])
		last_end[v["from"]] = v["end_ns"] + 0
}

v["kind"] == "jobs" && is_load && v["failed"] != 1 {
	add_job(v["from"], process)
	if (v["from"] == "model" && v["run_ns"] < 2e6)
		short_jobs[process]++
}

END {
	if (!count["processes"])
		fault("count", "no load ran")
	if (!count["engines"])
		fault("engine", "no engine ran")
	for (i = 1; i <= count["processes"]; i++) {
		name = names["processes", i]
		# The 2% is for jobs of 2 ms or more. A shorter one may be off by its 0.1 ms.
		row("process", name, busy["model", name] * 0.02 + short_jobs[name] * 1e5)
	}
	for (i = 1; i <= count["engines"]; i++) {
		name = names["engines", i]
		# Below 0.1 ms it ran only the driver's own chores, such as clearing a page.
		if (busy["model", name] > 1e5 || busy["debugfs", name] > 1e6 || busy["report", name] > 1e6)
			row("engine", name, busy["model", name] * 0.01)
	}
	longer_ns = last_end["report"] - first_start["report"] - (last_end["model"] - first_start["model"])
	if (longer_ns > 21e6)
		fault("span", sprintf("%.3f ms longer", longer_ns / 1e6))
	for (i = 1; i <= count["queues"]; i++)
		compare_jobs(names["queues", i])
	printf "# %-12s %d jobs, %d flagged; the worst of the others is off by %.3f ms\n", scene,
	       compared, estimates, worst / 1e6
	printf "%d\n", worst >worst_file
}
