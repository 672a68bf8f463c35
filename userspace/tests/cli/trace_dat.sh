# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The forms of a trace.dat, and files that are cut, damaged, foreign or without GPU work.
. "$TOP/userspace/tests/lib/reader.sh"

sample=$SAMPLES/drm_sched_addresses.events
make_dat v6.dat <"$sample"
convert v6.dat v7.dat 7
convert v6.dat zstd.dat 7 zstd
same_report "version 7 with no compression" v6.dat v7.dat
cp v6.dat named.txt
same_report "the name plays no part" v6.dat named.txt
same_report "standard input" zstd.dat - <v6.dat
same_report "a pipe" v6.dat - < <(cat zstd.dat)
{ echo big-endian && cat "$sample"; } | make_dat big.dat
same_report "a big-endian machine's" v6.dat big.dat
for option in -t -l -R --ts-diff; do
	equal "trace-cmd report $option" "$(trace-cmd report $option -i v6.dat | json .devices -)" \
		"$(json .devices v6.dat)"
done

awk '/^[0-9]/ { print "instance", /process_job/ ? "ends" : /run_job/ ? "runs" : "" } 1' "$sample" |
	make_dat instances.dat
convert instances.dat instances.v7 7 zstd
trace-cmd report -i instances.dat >instances.txt
for file in instances.{dat,v7,txt}; do
	same_report "events spread over instances, in $file" v6.dat "$file"
done

for clock in counter x86-tsc uptime; do
	{ echo "clock $clock" && cat "$sample"; } | make_dat clock.dat
	refused "the clock $clock" "trace clock is '$clock'" clock.dat
	# trace-cmd prints uptime's count as if it were nanoseconds.
	[ $clock = uptime ] || refused "also in its text" "'$clock'" - < <(trace-cmd report -i clock.dat)
done
convert clock.dat clock.v7 7
refused "and in version 7" "trace clock is 'uptime'" clock.v7
{ echo "clock local" && cat "$sample"; } | make_dat clock.dat
same_report "the default clock" v6.dat clock.dat

# swaps_around LINE
swaps_around() {
	for us in 1000000 1010000 1020000 1030000; do
		printf '0 %d 101 print 0x1008 %s\n' $us 'B|100|eglSwapBuffers' $((us + 100)) E
		((us != 1010000)) || echo "$1"
	done
}
swaps_around "padding 0" | make_dat padding.dat
convert padding.dat padding.v7 7 zstd
for file in padding.{dat,v7}; do
	equal "a page of padding is no loss, in $file" "$(json .warnings "$file")" "[]"
done
swaps_around "zeros 0" | make_dat zeros.dat
equal "a page of zeros is one" "$(json '.warnings[].kind' zeros.dat)" lost-events

refused "no such file" "absent.dat: No such file" absent.dat
refused "a folder" "Is a directory" .
: >empty.dat
refused "an empty file" "empty.dat: it is empty" empty.dat
refused "a program" "it is not a trace" "$BASH"
refused "prose" "it is not a trace" "$TOP/COPYING"
refused "endless zeros" "it is not a trace" /dev/zero
refused "perf.data" "perf script" - <<<PERFILE2
refused "a later version" "version 8" - < <(printf '\x17\x08\x44tracing8\0')

make_dat idle.dat </dev/null
refused "no events" "it has no events" idle.dat
make_dat cpu.dat <<END
0 1000000 100 sched_process_exit sh 7
0 1000100 100 sched_process_exit sh 8
0 1000200 100 print 0x1008 hello
END
trace-cmd report -i cpu.dat >cpu.txt
for file in cpu.{dat,txt}; do
	refused "no GPU events in $file" "it has only sched_process_exit (2), print (1)" "$file"
done
refused "and what to record" "trace-cmd record -e gpuprof" cpu.dat

head -c 2000 v6.dat >cut.dat
refused "a file cut before its events" "cut short or damaged" cut.dat
table=$(grep -abo flyrecord instances.dat | tail -n 1)
head -c $((${table%:*} + 30)) instances.dat >cut.dat
contains "a file cut in an instance's table of CPUs" "$(gpuprof-report cut.dat 2>&1)" "cut short or damaged"

for ((n = 1; n <= 2000; n++)); do
	echo "0 $((1000000 + n * 100)) 0 gpuprof_job_complete gpu gfx 1 $n 10 10 1 0 0 $((1000000 + n * 100))000 0 50000 0 0 app"
done | make_dat long.dat
# The first event of a page comes after 16 bytes. This one says that it has half a megabyte.
printf '\0\0\0\0\0\0\10\0' |
	dd of=long.dat bs=1 seek=$(($(stat -c %s long.dat) - 10 * 4096 + 16)) conv=notrunc status=none
between "an event with a wrong length costs only its page" "$(json '.devices[0].jobs' long.dat)" 1960 1999
equal "which is a gap" "$(json '.gaps | length' long.dat)" 1

# Files of a few pages, which differ little from one length to the next. --soak tries every length.
make_tools "$BUILD" "$BUILD/helpers/try_damage" || exit
for file in v6.dat v7.dat zstd.dat instances.dat instances.v7; do
	step=$((GPUPROF_SOAK ? 1 : $(stat -c %s "$file") / 200 | 1))
	ok "$file cut at any length is refused or flagged, or gives all its runs" \
		"$BUILD/helpers/try_damage" cut "$file" $step
	ok "$file with a byte changed gives a result or an error" \
		"$BUILD/helpers/try_damage" change "$file" $((GPUPROF_SOAK ? 7 : step * 2 + 1))
done
finish
