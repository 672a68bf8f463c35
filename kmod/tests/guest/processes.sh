# SPDX-License-Identifier: GPL-2.0
# What gpuprof says of processes and cgroups, and of its own state, on the stock i915 under
# GuC, where the processes' times can only come from the hardware's meters.
kernels="6.12"
more_kernels="7.3"
gpus="intel-adl-guc"
vm="--icount"

. "$TOP/kmod/tests/guest/lib/intel.sh"

groups=/run/groups
long=$(printf '%0200d' 0)

# in_group PATH COMMAND...
in_group() {
	local group="$groups/$1"

	shift
	mkdir -p "$group"
	sh -c 'echo $$ >"$0/cgroup.procs" && exec "$@"' "$group" "$@"
}

containers() {
	in_group "a b.scope" intel_load -t 1 -n 20 -u 10000 -d 2 &
	in_group "a b.scope" intel_load -t 2 -n 10 -u 5000 -e vcs0 &
	in_group machine.slice/c intel_load -t 3 -n 20 -u 20000 -d 2
	wait
	cp "$DEBUGFS/cgroups" containers.cgroups
}

has_jobs() {
	[ "$(field "$DEBUGFS/cgroups" jobs "cgroup=$1")" -gt 0 ]
} 2>/dev/null

moved() {
	intel_load -n 1000000 -u 10000 &
	wait_until has_jobs /
	echo $! >"$groups/machine.slice/c/cgroup.procs"
	wait_until has_jobs /machine.slice/c
	kill $!
	wait
	in_group "$long/${long}1" intel_load -t 2 -n 1
	cp "$DEBUGFS/cgroups" moved.cgroups
}

stopped() {
	echo 0 >"$DEBUGFS/enable"
	intel_load -n 2
	sleep 2
	echo 1 >"$DEBUGFS/enable"
}

guest() {
	mkdir -p $groups
	mount -t cgroup2 none $groups
	load gpuprof
	scene containers
	scene moved
	scene stopped
	contains "the module stays while its events are enabled" "$(rmmod gpuprof 2>&1)" "in use"
	echo 0 >"$TRACEFS/events/gpuprof/enable"
	rmmod gpuprof
	equal "and can leave once they are not" $? 0
}

true_ns() {
	field "$1/model/clients" busy_ns "tag=$2"
}

# events SCENE NAME: the fields of each such event.
events() {
	sed -n "s/.* gpuprof_$2: //p" "$1/trace"
}

check() {
	grep -F ' cgroup=/a\x20b.scope ' containers.cgroups >first
	within "a cgroup has the true time of its two processes" "$(field first busy_ns)" \
		$(($(true_ns containers 1) + $(true_ns containers 2))) 1
	contains "and their jobs" "$(cat first)" " jobs=30 "
	within "so has its rival" "$(field containers.cgroups busy_ns cgroup=/machine.slice/c)" \
		"$(true_ns containers 3)" 1
	equal "a process's line names its cgroup" \
		"$(field containers/clients jobs comm=load3 cgroup=/machine.slice/c)" 20
	equal "cgroups and engines agree" "$(field containers.cgroups busy_ns)" \
		"$(field containers/engines busy_ns)"

	contains "a recording has the cgroup's path and id" "$(events containers process)" \
		"cgroup_id=$(field containers.cgroups cgroup_id cgroup=/machine.slice/c) cgroup=/machine.slice/c comm=load3"
	equal "and each process's exit, with its start" \
		"$(events containers process_exit | sort)" \
		"$(events containers process | sed 's/ cgroup_id=.* comm=/ comm=/' | sort -u)"
	equal "an engine's runs are numbered without a gap" \
		"$(events containers job_complete | sed -n 's/.*engine=rcs0 .* serial=\([0-9]*\).*/\1/p' |
			awk 'NR > 1 && $1 != last + 1 { gaps++ } { last = $1 } END { print (NR >= 40), gaps + 0 }')" "1 0"

	between "a process that moves takes only its later jobs along" \
		"$(field moved.cgroups jobs cgroup=/machine.slice/c)" 1 $(($(field moved/clients jobs comm=load1) - 1))
	equal "and none is lost" "$(field moved.cgroups jobs)" "$(field moved/engines jobs)"
	equal "a path that is too long keeps its end" "$(field moved.cgroups jobs "cgroup=.../${long}1")" 1

	equal "a recording shows that accounting stopped, and resumed" \
		"$(events stopped status | uniq | tail -n 2 | xargs)" "enabled=0 enabled=1"
	at_least "and repeats it meanwhile" "$(events stopped status | grep -c enabled=0)" 2
}
