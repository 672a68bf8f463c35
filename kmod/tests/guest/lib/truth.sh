# SPDX-License-Identifier: GPL-2.0
# Hold gpuprof against what a software GPU really did. A load client runs as the process
# loadTAG, and gives its jobs that tag. SCENES="NAME..." runs only those scenes, and
# GPUPROF_SEED=N changes the random ones.

guest_env="SCENES GPUPROF_SEED"

# A script for sed -E that gives an engine one name in the model, debugfs and the report.
# Engines that get the same name are added up.
engine_names=''

is_wanted() {
	case " ${SCENES:-$1} " in
	*" $1 "*) ;;
	*) return 1 ;;
	esac
}

# seed N, then random COUNT: leave a number below COUNT in $random.
seed() {
	random_state=$(((${GPUPROF_SEED:-1} * 7919 + $1 * 104729) % 2147483648))
}

random() {
	random_state=$(((random_state * 1103515245 + 12345) % 2147483648))
	random=$((random_state / 256 % $1))
}

# pick WORD...: leave one of them in $picked.
pick() {
	random $#
	shift $random
	picked=$1
}

# keep NAME: copy gpuprof's figures and the model's into that folder.
keep() {
	mkdir -p "$1/model"
	cp "$DEBUGFS"/backends "$DEBUGFS"/clients "$DEBUGFS"/devices "$DEBUGFS"/engines "$1"
	cp "$MODEL"/clients "$MODEL"/device "$MODEL"/engines "$MODEL"/jobs "$1/model"
}

# scene NAME [COMMAND...]: in the guest, run the command, or else the function NAME, while
# gpuprof's events alone are recorded. It may leave a recording of its own in trace.dat.
scene() {
	local name="$1"

	is_wanted "$name" || return 0
	[ $# = 1 ] || shift
	echo 1 >"$TRACEFS/events/gpuprof/enable"
	echo 1 >"$TRACEFS/tracing_on"
	: >"$TRACEFS/trace"
	echo 1 >"$MODEL/reset"
	echo 1 >"$DEBUGFS/reset"
	"$@"
	wait
	sleep 0.05
	keep "$name"
	if [ -e trace.dat ]; then
		mv trace.dat "$name/trace"
	else
		cat "$TRACEFS/trace" >"$name/trace"
	fi
}

# reported SCENE FILTER: from the report on its recording.
reported() {
	[ -e "$1/json" ] || report --all --json --csv "$1/csv" "$1/trace" >"$1/json" 2>"$1/warnings"
	jq -r "$2" "$1/json"
}

# Print all that is known of a scene, as key=value records.
scene_records() {
	reported "$1" '(.processes[] | "from=report kind=clients comm=\(.comm) busy_ns=\(.busy_ns)"),
		(.devices[].engines[] | "from=report kind=engines engine=\(.name) busy_ns=\(.busy_ns)")'
	awk -F, 'NR == 1 { split($0, key); next }
		{
			printf "from=report kind=jobs"
			for (i = 1; i <= NF; i++)
				printf " %s=%s", key[i], $i
			print ""
		}' "$1/csv/jobs.csv"
	(cd "$1" && awk '{
		parts = split(FILENAME, path, "/")
		print "from=" (parts > 1 ? "model" : "debugfs"), "kind=" path[parts], $0
	}' clients engines model/clients model/engines model/jobs)
}

# compare SCENE: print its table. Leave in SCENE/faults what is out of tolerance, and in
# SCENE/worst_ns the largest error of a job that is not flagged.
compare() {
	scene_records "$1" | sed -E "$engine_names" >"$1/records"
	awk -v scene="$1" -v faults="$1/faults" -v worst_file="$1/worst_ns" \
		-f "$TOP/kmod/tests/guest/lib/truth.awk" "$1/records"
}

# holds SCENE KIND...: after compare, assert that there is no fault of these kinds.
holds() {
	local name="$1" kind what

	shift
	for kind; do
		case $kind in
		process) what="each process's time is within 2%" ;;
		engine) what="each engine's time is within 1%" ;;
		job) what="no job is off by more than 0.1 ms, unless it is flagged" ;;
		span) what="the jobs span no more time than they did" ;;
		count) what="every job that finished is counted, once" ;;
		esac
		equal "$GPU $name: $what" "$(sed -n "s/^$kind //p" "$name/faults" 2>&1 | head -n 5)" ""
	done
}

# as_true SCENE...: on the host, compare each and assert every tolerance.
as_true() {
	local name

	for name; do
		is_wanted "$name" || continue
		compare "$name"
		holds "$name" process engine job span count
	done
}
