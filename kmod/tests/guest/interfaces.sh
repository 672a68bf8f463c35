# SPDX-License-Identifier: GPL-2.0
# Outside scripts are written against the names in interfaces.txt, so none may
# disappear. The test prints any new ones, and leaves a list with them in its folder.
kernels="6.1"
vm="--gpu kms --icount"
fixtures="sched devfreq utgard_profiling"
clients="painter flips"
guest_tools=yes

# A little of everything that a recording can hold.
workload() {
	cp "$BIN/painter" "$BIN/flips" /run/
	cat >/run/workload <<-'END'
		sleep 1.2
		/run/painter 20 5000 0 >/dev/null
		for _ in 1 2 3 4 5; do echo 1 >/sys/kernel/debug/mali/fx_frame; sleep 0.01; done
		/run/flips legacy 10 >/dev/null
		echo 400 >/sys/kernel/debug/gpuprof_fx_devfreq/want_mhz
		printf '%s\n' 'job 0 0 3000' 'job 0 1 2000' 'error 0 2 1000' wait >/dev/gpuprof_fx
	END
	sh /run/workload
	echo 200 >/sys/kernel/debug/gpuprof_fx_devfreq/want_mhz
	echo 1 >"$DEBUGFS/reset"
	gpuprof-record --no-probes --mark /run/painter:paint \
		--counters GP_VS_ACTIVE,PP_ACTIVE -- sh /run/workload 2>record.log
}

guest() {
	local event

	modprobe governor_simpleondemand
	load sched
	load devfreq
	load utgard_profiling
	load gpuprof
	workload
	snapshot debugfs
	fx 'load 2000'
	gpuprof-top --json -n 1 -d 0.2 >top.json
	gpuprof-top --prometheus >top.prom

	ls "$DEBUGFS" >files
	ls /sys/module/gpuprof/parameters >parameters
	for event in "$TRACEFS"/events/gpuprof/*/; do
		cat "$event/format"
	done >formats
}

# The functions below print a line for each name: "KIND PLACE: NAME".

# json_keys PLACE <JSON
json_keys() {
	jq -r --arg place "$1" 'paths | select(last | type == "string") | "json \($place)" +
		(.[:-1] | map(if type == "string" then "." + . else "[]" end) | join("")) + ": " + last'
}

module_names() {
	local file

	awk '$1 == "name:" { event = $2 }
		/field:/ && !/common_/ { sub(/(\[[^] ]*\])?;.*/, ""); print "event", event ":", $NF }' formats
	sed 's/^/parameter gpuprof: /' parameters
	sed 's/^/debugfs gpuprof: /' files
	sed 's/:.*//; s/^/debugfs backends: /' debugfs/backends
	for file in engines clients devices displays clocks; do
		grep -oE '[a-z0-9_]+=' debugfs/$file | sed "s/=//; s/^/debugfs $file: /"
	done
}

program_names() {
	local program file

	for program in report record top counters; do
		host_tool $program --help | grep -E '^ +-' | sed -E 's/^ +//; s/(=|  ).*//' |
			grep -oE -- '--?[A-Za-z0-9][a-z0-9-]*' | sed "s/^/option $program: /"
	done
	report --json --target-fps 60 --target-mhz 300 --expr x=1 --resolution 64x64 \
		--check 'fps>0' --csv csv trace.dat | json_keys report
	# With no frame marks there is a warning.
	trace-cmd report trace.dat | grep gpuprof_job_complete: >unmarked.txt
	report --json unmarked.txt | json_keys report
	report --json --compare trace.dat trace.dat | jq '.before = {} | .after = {}' | json_keys compare
	# Some columns are named after this recording's engines and series.
	for file in csv/*; do
		head -n 1 "$file" | tr -d '\r' | tr , '\n' | grep -vE '^(x$|[GP]P_|gfx_|compute_|copy_)' |
			sed "s|^|csv ${file#*/}: |"
	done
	json_keys top <top.json
	sed -n 's/^# TYPE \([^ ]*\) .*/metric top: \1/p' top.prom
}

# The list has several names on a line.
fold_names() {
	awk '$1 $2 != place || length(line " " $3) > 100 {
			if (line)
				print line
			place = $1 $2
			line = $1 " " $2
		}
		{ line = line " " $3 }
		END { if (line) print line }'
}

check() {
	local kind list="$TOP/kmod/tests/guest/interfaces.txt"

	{ module_names && program_names; } 2>errors | LC_ALL=C sort -u >names
	entries "$list" |
		awk '{ for (i = 3; i <= NF; i++) print $1, $2, $i }' >promised
	for kind in event debugfs parameter option json csv metric; do
		equal "all $(grep -c "^$kind " promised) $kind names are still there" \
			"$(grep "^$kind " promised | grep -vxFf names)" ""
	done
	grep -vxFf promised names | fold_names | sed 's/^/# to add to interfaces.txt: /'
	grep '^#' "$list" >interfaces.txt
	LC_ALL=C sort -u promised names | fold_names >>interfaces.txt
}
