# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# One scene gives one report, in each format that a phone records and however it is wrapped.
. "$TOP/userspace/tests/lib/phone.sh"
export LC_ALL=C

phone 40 >phone.txt
equal "the scene" "$(figures phone.txt | sed 's/\(\.[0-9]\{3\}\)[0-9]* FPS/\1 FPS/')" "kgsl-3d0/3d: 40 jobs, 200000 us
kgsl-3d0: 585000 kHz
com.example.fun 700: 40 jobs, 200000 us
swap #0 of 700: 40 marks, 54.418 FPS"
want=$(json . phone.txt)

# same WHAT <BYTES: from a file, and from a pipe.
same() {
	cat >input
	equal "$1" "$(json . input)" "$want"
	equal "$1, from a pipe" "$(json . - < <(cat input))" "$want"
}

new_page 300000 <phone.txt >phone.html
packets -v compact=1 <phone.txt >packets.txt
encode <packets.txt >phone.pftrace

same "a new page" <phone.html
same "an old page" < <(old_page 300000 <phone.txt)
same "an old page saved on Windows" < <(old_page 100 <phone.txt | sed 's/$/\r/')
same "a page with its events in two blocks" < <(sed \
	'200a</script>\n<script class="trace-data" type="application/text">' phone.html)
same "Perfetto" < <(packets <phone.txt | encode)
same "Perfetto with compact scheduling" <phone.pftrace
same "Perfetto with generic events" < <(packets -v generic=1 <phone.txt | encode)
same "Perfetto with its packets in reverse" < <(tac packets.txt | encode)
same "Perfetto with deflated packets" < <(head -n 9 packets.txt | encode | pigz -z |
	packet_of compressed_packets && tail -n +10 packets.txt | encode)
same "Perfetto with zstd packets" < <(zstd <phone.pftrace | packet_of zstd_compressed_packets)

for packer in gzip xz zstd bzip2; do
	same "text in $packer" < <($packer <phone.txt)
	same "Perfetto in $packer" < <($packer <phone.pftrace)
	refused "$packer cut short" "cut short" - < <($packer <phone.txt | head -c -20)
done
same "gzip in two parts" < <(head -c 5000 phone.txt | gzip && tail -c +5001 phone.txt | gzip)
same "atrace -z" < <(atrace_z <phone.txt)
same "atrace -z through an old adb shell" < <(atrace_z <phone.txt | perl -0777 -pe 's/\n/\r\n/g')
same "PowerShell's >" < <(printf '\xff\xfe' && sed 's/$/\r/' phone.txt | iconv -t UTF-16LE)
same "big-endian UTF-16" < <(printf '\xfe\xff' && iconv -t UTF-16BE phone.html)
same "text after a blank line, which is how Perfetto's traces start" < <(echo && cat phone.txt)

mkdir __MACOSX
printf '\0\5\26\7' >__MACOSX/._phone.html
echo "It stutters." >notes.txt
same "a zip with other files" < <(zip -qr other.zip notes.txt phone.html __MACOSX && cat other.zip)
same "a zip that was streamed" < <(zip -q - - <phone.pftrace | cat)
same "a zip that only stores" < <(zip -q0 stored.zip phone.pftrace && cat stored.zip)
same "a tar in gzip" < <(tar cz notes.txt phone.pftrace)
refused "a zip with two traces" "more than one trace" - < <(zip -q - phone.txt phone.html)
refused "a zip with none" "no trace in it" - < <(zip -q - notes.txt)
refused "a wrong checksum" "damaged" - < <(gzip <phone.txt | head -c -8 && printf 12345678)
equal "bytes after compressed data lose nothing, and are told of" \
	"$(json '[.devices[].jobs, .warnings[].kind]' - < <(atrace_z <phone.txt && echo 'phone:/ $'))" \
	'[40,"trailing-bytes"]'

make_dat module.dat <"$SAMPLES/gpuprof_and_driver.events"
same_report "a trace.dat in xz" module.dat - < <(xz <module.dat)

cp phone.txt nested
for ((i = 0; i < $(limit WRAPPERS); i++)); do
	gzip nested && mv nested.gz nested
done
same "$(limit WRAPPERS) wrappers" <nested
refused "and no more" "packed more than $(limit WRAPPERS) times" - < <(gzip <nested)
refused "a file that expands without end" "more than $(limit EXPANSION) times its size" - \
	< <({ cat phone.txt && yes "$(printf '%4000s' .)"; } | zstd -1)
mkdir many
touch $(seq -f many/%g "$(limit ARCHIVE_FILES)")
refused "too many files" "more than $(limit ARCHIVE_FILES) files" - < <(tar c many)
refused "too large a packet" "more than $(limit PACKET_BYTES) bytes in a packet" - \
	< <(cat phone.pftrace && printf '\n\xff\xff\xff\x7f' && yes)

long=com.example.racing.deluxe
equal "a page's list has a process's whole name" \
	"$(new_page 100 $long <phone.txt | json '[.streams[], .processes[] | .comm]' -)" \
	"[\"$long\",\"$long\"]"
equal "so has Perfetto's" "$(cat packets.txt - <<<"packet{process_tree{
	processes{pid:700 cmdline:\"$long\" cmdline:\"--fast\"}}}" | encode | json '.streams[].comm' -)" $long
finish
