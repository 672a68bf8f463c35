# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# One recording, as each tool prints it and as people save it, gives one report.
. "$TOP/userspace/tests/lib/reader.sh"
export LC_ALL=C

# trace LAYOUT [NAME]: LAYOUT is an awk expression of comm, pid, cpu, time, event and body.
trace() {
	NAME=${2-game} awk '
	function line(comm, pid, cpu, us, event, body) {
		time = sprintf("%.6f", us / 1e6)
		print '"$1"'
	}
	BEGIN {
		for (i = 1; i <= 12; i++) {
			us = 7e6 + i * 10000
			fence = "fence=9:" i
			job = "dev=gpu0, " fence ", ring=gfx, job count:0, hw job count:1, client_id:3"
			line(ENVIRON["NAME"], 100, 0, us, "drm_sched_job_queue", job)
			line("kworker/u8:1", 50, 1, us + 100, "drm_sched_job_run", job)
			line("<idle>", 0, 1, us + 4100, "drm_sched_job_done", fence " signaled")
		}
	}'
}

report='sprintf("%16s-%-5d [%03d] %12s: %-21s %s", comm, pid, cpu, time, event ":", body)'
trace "$report" >plain.txt
equal "trace-cmd report" "$(figures plain.txt)" "gpu0/gfx: 12 jobs, 48000 us
game 100: 12 jobs, 48000 us"
want=$(json . plain.txt)

# same WHAT <TEXT
same() {
	equal "$1" "$(json . -)" "$want"
}

# form WHAT PRINTF_FORMAT ARGUMENTS: what stands before the body.
form() {
	same "$1" < <(trace "sprintf(\"$2 %s\", $3, body)")
}

form "trace-cmd report -t" '%16s-%-5d [%03d] %s000: %s:' 'comm, pid, cpu, time, event'
form "trace-cmd report -l" '%8.8s-%-5d %3dd.h1. %s: %s:' 'comm, pid, cpu, time, event'
form "trace-cmd report --ts-diff" '%16s-%-5d [%03d] %s: (+100)   %s:' 'comm, pid, cpu, time, event'
form "an instance" 'gpu: %16s-%-5d [%03d] %s: %s:' 'comm, pid, cpu, time, event'
same "an instance that repeats the main buffer" < <(sed 'h; s/^/     /p; g; s/^/gpu: /' plain.txt)
form "tracefs" '%16s-%-7d [%03d] d.h1. %12s: %s:' 'comm, pid, cpu, time, event'
form "tracefs with no flags" '%16s-%-7d [%03d] %12s: %s:' 'comm, pid, cpu, time, event'
form "tracefs with TGIDs" '%16s-%-7d (%7s) [%03d] ..... %12s: %s:' \
	'comm, pid, pid ? pid : "-------", cpu, time, event'
form "TGIDs and no flags" '%16s-%-5d (%5d) [%03d] %12s: %s:' 'comm, pid, pid, cpu, time, event'
form "perf script" '%16s %5d [%03d] %12s: gpu_scheduler:%s:' 'comm, pid, cpu, time, event'
form "perf script -F +pid,+period" '%16s %5d/%-5d [%03d] %12s:  1  gpu_scheduler:%s:' \
	'comm, pid, pid, cpu, time, event'
same "perf script with call stacks" < <(trace \
	'sprintf("%s %d [%03d] %s: gpu_scheduler:%s: %s\n\tffffffff81000000 run+0x10 ([kernel.kallsyms])\n", comm, pid, cpu, time, event, body)')
same "atrace" < <(printf 'capturing trace... done\nTRACE:\n# tracer: nop\n#\n' && cat plain.txt)
same "systrace's page" < <(echo '<html><script class="trace-data" type="application/text">' &&
	cat plain.txt && echo '</script></html>')

same "CRLF" < <(sed 's/$/\r/' plain.txt)
same "adb's CR CR LF" < <(sed 's/$/\r\r/' plain.txt)
same "a byte-order mark" < <(printf '\xef\xbb\xbf' && sed 's/^ *//' plain.txt)
same "a title" < <(printf 'Run [2] of game-100, 12.5: slow\n\n' && cat plain.txt)
same "a title that looks like a clock's count" < <(echo 'game-100 [2] 12: slow' && cat plain.txt)
same "blank lines" < <(sed 's/$/\n \t\n/' plain.txt)
same "spaces squeezed, and added at the end" < <(sed 's/  */ /g; s/$/  /' plain.txt)
same "tabs for spaces" < <(sed 's/  */\t/g' plain.txt)
same "no last line end" < <(head -c -1 plain.txt)

same "fields in another order on every other line" < <(sed -E '1~2s/(dev=[^,]*), (fence=[^,]*), (ring=[^,]*)/\3, \2, \1/' plain.txt)
same "a field that no handler knows" < <(sed 's/fence=/fences=1:2, fence=/' plain.txt)
same "a field given twice" < <(sed 's/, ring=/, fence=1:2, ring=/' plain.txt)
same "hexadecimal on some lines" < <(sed '1~2s/fence=9:/fence=0x9:/' plain.txt)

# A number of each length, as the run time of one job each.
digits=123456789012345
equal "numbers of 1 to ${#digits} digits" "$(for length in $(seq ${#digits}); do
	echo "game-100 [000] 200000.0: gpuprof_job_complete: dev=gpu0 engine=e$length" \
		"end_ns=200000000000000 run_ns=${digits:0:length} tgid=100"
done | json '[.devices[].engines[].busy_ns] | sort | join(" ")' -)" \
	"$(for length in $(seq ${#digits}); do echo "${digits:0:length}"; done | xargs)"

next="game-100 [000] 7.200000: drm_sched_job_done: fence=9:13 signaled"
for length in 6 14 22 30 45 52 53 54; do
	same "a last line cut after '${next:0:length}'" < <(cat plain.txt && printf %s "${next:0:length}")
done

for name in 'Web Content' 'a-1 b-2' 'x [001] 5.0: y' '(sd-pam)' '7' 'a/b:c' 'jeu vidéo'; do
	equal "a task called '$name'" "$(trace "$report" "$name" | json '.processes[] | [.comm, .tgid, .jobs]' -)" \
		"[\"$name\",100,12]"
done
equal "a name that is not UTF-8" "$(trace "$report" $'caf\xe9' | json '.processes[].comm' -)" 'caf�'
equal "the TGID column joins a thread to its process" "$({
	echo "game-90 (90) [000] 7.000000: sched_wakeup: pid=100"
	trace 'comm "-" pid " (" (pid == 100 ? 90 : pid) ") [" cpu "] " time ": " event ": " body' render
} | json '.processes[] | [.comm, .tgid]' -)" '["game",90]'

refused "a clock that counts" "does not count seconds" - < <(sed 's/ 7\.\([0-9]*\):/ 7\1:/' plain.txt)
refused "the same as trace-cmd prints it" "does not count seconds" - \
	< <(sed -E 's/ 7\.0*([0-9]*)[0-9]{4}:/ 0.000019:/' plain.txt)
for hidden in '(____ptrval____)' '(ptrval)'; do
	line="game-100 [000] 7.500000: drm_sched_process_job: fence=$hidden signaled"
	refused "only $hidden for addresses" "printed (ptrval) for addresses" - <<<"$line"
	contains "$hidden among other work" \
		"$(cat plain.txt - <<<"$line" | json '.warnings[]' -)" "printed (ptrval) for addresses"
done
refused "CR for line ends" "end with CR alone" - < <(tr '\n' '\r' <plain.txt)
finish
