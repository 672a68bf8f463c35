# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# --compare: like with like, intervals over runs, saved baselines and the page.
. "$TOP/userspace/tests/lib/reader.sh"

# runs FOLDER FRAME_US...: runs that their GPU jobs bound.
runs() {
	local us

	mkdir "$1"
	for us in "${@:2}"; do
		frames 40 "$us" $((us - 400)) >"$1/$us.txt"
	done
}

# change FIGURE FILTER ARGUMENT...
change() {
	json ".changes[] | select(.figure == \"$1\") | $2" --compare "${@:3}"
}

runs old 19000 19500 20000 20500 21000
runs same 19300 20200 20700 21400 21900
runs slow 24000 24500 25000 25500 26000
one=old/20000.txt

exits "two recordings" 0 gpuprof-report --compare $one slow/25000.txt
ok "show the change" grep -E '^ +fps +50.000 +40.000 +-20.0%$' <<<"$output"
contains "and say that it may be noise" "$output" "cannot be told from noise"
exits "a check on the change fails" 3 gpuprof-report --compare $one slow/25000.txt --check 'fps.change_pct>=-5'
exits "or holds" 0 gpuprof-report --compare slow/25000.txt $one --check 'fps.change_pct>=-5'
refused "a missing file is named" missing --compare $one missing

exits "noise passes a gate" 0 gpuprof-report --compare old same --check 'fps.change_pct>=-2'
contains "and is no clear change" "$output" "Result: There is no clear change in FPS"
equal "though its mean is beyond the gate" \
	"$(change fps '[.change_pct < -2, .low_pct < 0, .high_pct > 0, .clear]' old same)" '[true,true,true,false]'
exits "a real loss fails it" 3 gpuprof-report --compare old slow --check 'fps.change_pct>=-2'
contains "and the cause that grew is named" "$output" "What grew most is the time spent on its own GPU jobs"
equal "in the JSON too, with the median runs" \
	"$(json '[.cause, .before.streams[0].fps, .after.streams[0].fps, (.runs | length)]' --compare old slow)" \
	'["gpu",50,40,10]'
exits "one run against several" 3 gpuprof-report --compare old slow/25000.txt --check 'fps.change_pct>=-2'
exits "a plain check takes the mean after" 0 gpuprof-report --compare old slow --check 'fps<41' --check cause=gpu

frames 40 20000 19600 7 other >other.txt
{ frames 40 20000 2000 && frames 20 40000 39000 7 other copy; } | sort -s -k3,3 >both.txt
refused "two programs are refused" "$one has flip of game, and other.txt has flip of other" --compare $one other.txt
exits "unless any will do" 0 gpuprof-report --compare --any-program $one other.txt
equal "a program is found behind a busier one" \
	"$(json '[.before, .after | .streams[0] | .comm, .fps]' --compare <(sed s/=flip/=swap/ $one) \
		<(sed s/=flip/=swap/ both.txt))" '["game",50,"game",50]'
{ frames 40 20000 9000 | sed s/=flip/=swap/ && frames 40 20000 500 7 weston; } | sort -s -k3,3 >desktop.txt
grep -v game desktop.txt >crashed.txt
refused "a compositor does not stand in for a game that never drew" "not of one program" \
	--compare desktop.txt crashed.txt
equal "an engine that only one side has" "$(change copy.jobs '[.before, .after]' --any-program both.txt $one)" '[20,null]'

gpuprof-report --json $one >saved.json
want=$(json .changes --compare $one slow)
jq -S . saved.json >sorted.json
printf '\xef\xbb\xbf' | cat - saved.json >marked.json
sed 's/$/\r/' saved.json | iconv -t UTF-16 >powershell.json
gzip -k saved.json
for file in {saved,sorted,marked,powershell}.json saved.json.gz; do
	equal "$file serves as its recording" "$(json .changes --compare "$file" slow)" "${want:-changes}"
done
unread=$(for key in $(jq -r 'keys[]' saved.json); do
	gpuprof-report --compare <(jq "{$key} + ." saved.json) $one &>/dev/null || echo "$key"
done)
equal "whichever key comes first" "$unread" ""
equal "so does the JSON of release 1" "$(change fps .change_pct "$TOP"/userspace/tests/saved/format-1.{json,dat})" 0
cp saved.json old/20000.json
equal "JSON beside its recording is not another run" "$(json '.runs | length' --compare old slow)" 10
head -c 900 saved.json >cut.json
refused "JSON that is cut short" "damaged, at line" --compare cut.json $one
refused "or from a later release" "a later gpuprof" --compare <(jq '.version = 2' saved.json) $one
refused "or whose numbers became text" "not a whole number" --compare <(jq '.version = "1"' saved.json) $one
refused "or of a comparison" "saved comparison" --compare <(gpuprof-report --json --compare $one $one) $one
refused "or outside a comparison" "only --compare reads" saved.json
exits "JSON of the wrong shape does no harm" 0 gpuprof-report --compare --any-program --json $one \
	<(echo '{"version":1,"window":3,"devices":[1,{"engines":[[]]}],"streams":[null]}')
mkdir empty
refused "an empty folder" "from 1 to 1000 files" --compare empty $one

frames 40 20000 19600 100 '</script><b>' >odd.txt
exits "the page" 0 gpuprof-report --compare --any-program old odd.txt --html page.html
contains "has the result" "$(<page.html)" "There is no clear change in FPS"
lacks "and keeps names as text" "$(<page.html)" '</script><b>'
exits "it does not overwrite a run" 2 gpuprof-report --compare old slow --html $one

if [ -d "$SHARED/cases/runs" ]; then
	mkdir odd even
	ln -s "$SHARED"/cases/runs/same-[135].dat odd
	ln -s "$SHARED"/cases/runs/same-[246].dat even
	equal "real runs of one program show no change" "$(change fps .clear odd even)" false
	equal "weston's client is compared with itself" "$(json '[.before, .after | .streams[0].comm] | unique | length' \
		--compare "$SHARED"/cases/programs/weston-{one-client,two-clients}.dat)" 1
else
	skip "the outside recordings" "there is no $SHARED/cases"
fi
finish
