# SPDX-License-Identifier: GPL-2.0
# awk -F, -v source=SOURCE -f causes.awk TRUTH_CSV FRAMES_CSV: hold a report's frames against the
# log of the stutter client. Prints a line of key=value pairs for each plant, and one for "all".
#
# A busy host stretches frames at random. A plant is judged only if it took longer than the rest of
# its frame and than any two ordinary frames near it, so that no other answer could be right. A late
# frame with no plant has no known cause, but it is wrong to blame what only a plant does.

FNR == 1 {
	delete column
	for (i = 1; i <= NF; i++)
		column[$i] = i
	next
}

function get(name) {
	return name in column ? $column[name] : ""
}

function count(name, what) {
	counts[name, what]++
	counts["all", what]++
	names[name]
}

function stands_out(n,    near) {
	for (near = n - 3; near <= n + 3; near++)
		if (plant[near] == "" && plant_ms[n] < 2 * frame_ms[near])
			return 0
	return plant_ms[n] > 0.6 * frame_ms[n]
}

function names_culprit(n) {
	return culprit[n] == "*" ? get("culprit") == get("engine") : get("culprit") == culprit[n]
}

NR == FNR {
	n = get("frame")
	frame_ms[n] = get("frame_ms")
	plant[n] = get("plant")
	plant_ms[n] = get("plant_ms")
	cause[n] = get("cause")
	culprit[n] = get("culprit")
	next
}

get("source") == source && get("comm") == "stutter" {
	n = get("frame")
	seen[n]
	if (plant[n] == "" && get("late") == 1) {
		count("none", "late")
		if (get("cause") ~ /^(sleep|gpu_other)$/ || get("culprit") ~ /^(asset-loader|cpu-hog|physics)$/)
			wrong("none")
	} else if (plant[n] != "" && stands_out(n)) {
		count(plant[n], "late")
		if (get("late") != 1 || get("cause") == "unknown")
			count(plant[n], "missed")
		else if (get("cause") == cause[n] && names_culprit(n))
			count(plant[n], "right")
		else
			wrong(plant[n])
	}
}

function wrong(name) {
	count(name, "wrong")
	printf "frame %d, with %s planted, reads %s %s\n", n, name, get("cause"), get("culprit")
}

END {
	for (n in plant) {
		if (plant[n] == "")
			continue
		count(plant[n], "planted")
		if (stands_out(n))
			count(plant[n], "judged")
	}
	names["all"]
	for (name in names)
		printf "plant=%s planted=%d judged=%d right=%d missed=%d wrong=%d late=%d\n", name,
			counts[name, "planted"], counts[name, "judged"], counts[name, "right"],
			counts[name, "missed"], counts[name, "wrong"], counts[name, "late"] | "sort"
}
