# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Damage costs only what it touched: each figure is right for what remains, or is flagged.
. "$TOP/userspace/tests/lib/reader.sh"

# scene SEED: 400 frames of 20 ms with a job of 6 ms, on two CPUs. A seed other than 0 drops bursts
# of events, marks them as the kernel does, and writes their number to the file "lost".
scene() {
	awk -v seed="$1" '
	function emit(cpu, us, text) {
		if (seed && !burst[cpu] && rand() < 0.01)
			burst[cpu] = rand() < 0.7 ? 1 : int(rand() * 40) + 1
		if (burst[cpu] && i > 10 && i < 390) {
			burst[cpu]--
			lost[cpu]++
			total++
			return
		}
		if (lost[cpu])
			print "lost", cpu, lost[cpu]
		lost[cpu] = burst[cpu] = 0
		printf "%d %d 100 %s\n", cpu, us, text
	}
	BEGIN {
		srand(seed)
		for (i = 0; i <= 400; i++) {
			us = 1e6 + i * 20000
			emit(0, us, "gpuprof_frame gpu0 swap 0 100 100 game")
			if (i < 400)
				emit(seed % 2, us + 6500, sprintf("gpuprof_job_complete gpu0 gfx 1 %d 100 100 " \
					"1 0 0 %.0f 0 6000000 200000 0 game", i, (us + 6500) * 1000))
		}
		print total + 0 >"lost"
	}'
}

for seed in {1..12}; do
	scene "$seed" | make_dat trace.dat
	# shellcheck disable=SC2016 # jq's variables
	equal "seed $seed, less $(<lost) events, has the figures of the whole" "$(json '
		(.streams[0] | [(.fps | round), .frame_ms.max]) + (.devices[0].engines[0] |
		[(.busy_pct | . > 29 and . < 31), 400 - .jobs <= '"$(<lost)"']) + [.warnings[].kind]')" \
		'[50,20,true,true,"lost-events"]'
done

{ scene 0 && printf '%s\n' '3 1000000 9 sched_process_exit sh 9' 'lost 3 1' \
	'3 8990000 9 sched_process_exit sh 9'; } >quiet
make_dat trace.dat <quiet
equal "a loss on a quiet CPU costs nothing" \
	"$(json '[.streams[0].frames, .devices[0].jobs, (.gaps[] | .cpu, .events)]')" '[400,400,3,1]'
awk '$1 == 0 && $2 > 5e6 { $2 += 20000; if ($4 ~ /job/) $14 = sprintf("%.0f", $2 * 1000) } 1' quiet |
	make_dat trace.dat
equal "and hides no stutter" "$(json '.streams[0].frame_ms.max')" 40

scene 0 >whole
{ cat whole && echo "instance b" && awk '{ $2 += 30 } 1' whole; } | make_dat twice.dat
trace-cmd report -i twice.dat >twice.txt
for file in twice.{dat,txt}; do
	equal "events that two instances hold count once, in $file" \
		"$(json '[.streams[0].marks, .devices[0].jobs]' "$file")" '[401,400]'
done

# Marks on CPU 0, and jobs on CPU 1, whose data comes last.
awk '/job/ { $1 = 1 } 1' whole | make_dat v6.dat
convert v6.dat v7.dat 7
convert v6.dat zstd.dat 7 zstd
for file in zstd v7 v6; do
	size=$(stat -c %s $file.dat)
	head -c $((size - (size > 30000 ? 10000 : 800))) $file.dat >cut.dat
	cp cut.dat zeroed.dat
	truncate -s $((size + 4096)) zeroed.dat
	for damaged in {cut,zeroed}.dat; do
		equal "$file, $damaged: the whole CPU is read" "$(json '.streams[0].marks' "$damaged")" 401
		between "and some of the other" "$(json '.devices[0].jobs' "$damaged")" 100 399
		contains "which the warning names" "$(json '.warnings[0].message' "$damaged")" \
			"CPU 1 after"
		exits "no check passes" 3 gpuprof-report --check 'fps>=1' "$damaged"
	done
done
exits "but for one on the time before the cut" 0 gpuprof-report --check 'fps>=49' --to +1 cut.dat

trace-cmd report -i v6.dat >whole.txt
RANDOM=1
for file in {v6,v7,zstd}.dat whole.txt; do
	size=$(stat -c %s "$file") wrong=''
	for _ in {1..10}; do
		at=$(((RANDOM * 32768 + RANDOM) % size))
		head -c $at "$file" | gpuprof-report --json - >cut.json 2>/dev/null
		case ${PIPESTATUS[1]} in
		0) jq -e '.incomplete or (.streams[0] | (.fps | round) == 50 and .frame_ms.max == 20) and
			.devices[0].engines[0].run_ms.mean == 6' cut.json >/dev/null || wrong+=" $at" ;;
		1) ((at < size / 2)) || wrong+=" $at" ;;
		*) wrong+=" $at" ;;
		esac
	done
	equal "$file, cut anywhere, is right or flagged" "$wrong" ""
done

# The sanitizers cannot start under a limit on memory.
make_tools "$BUILD" "$BUILD/gpuprof-report" || exit
awk 'BEGIN { for (i = 0; i < 100000; i++) printf "%d %d 100 gpuprof_job_complete gpu0 gfx 1 %d " \
	"100 100 1 0 0 %.0f 0 60000 0 0 game\n", i % 2, 1e6 + i * 100, i, 1e9 + i * 1e5 }' | make_dat big.dat
outcomes=$(for ((kb = 90000; kb > 4000; kb -= 1500)); do
	output=$(ulimit -v $kb && "$BUILD/gpuprof-report" --json big.dat 2>&1 >out.json)
	case $?:$output in
	0:*) jq '.devices[0].jobs' out.json ;;
	1:*memory*) echo memory ;;
	127:*) break ;;
	*) echo "at $kb kB: $output" ;;
	esac
done | sort -u | xargs -d '\n')
equal "under a falling limit on memory: the right figures, or an error" "$outcomes" "100000 memory"

cases=$SHARED/cases/damage
if [ -d "$cases" ]; then
	for name in nine-losses loss-on-quiet-cpu; do
		equal "$name" "$(json '[.streams[0] | .fps, .frames > 2980]' "$cases/$name.dat")" '[50,true]'
	done
	within "loss-hides-slow" "$(json '.streams[0].fps' "$cases/loss-hides-slow.dat")" 34.2 0.5
	equal "hung-job" "$(json '.warnings[0].kind' "$cases/hung-job.txt")" hung-job
	equal "two-instances" "$(json '.devices[0].jobs' "$cases/two-instances.dat")" 50
	equal "pid-reuse" "$(json '[.streams[].fps | round] | sort' "$cases/pid-reuse.dat")" '[32,70]'
else
	skip "the outside recordings" "there is no $cases"
fi
finish
