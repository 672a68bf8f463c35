// SPDX-License-Identifier: GPL-2.0
/* The notes' writer and parser. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "format/notes.h"

static struct gp_note note;

static bool parse(const char *text)
{
	g_autofree char *line = g_strconcat(GP_NOTE_PREFIX, text, "junk", NULL);

	gp_note_clear(&note);
	return gp_note_parse(&note, line, strlen(line) - strlen("junk"));
}

static void each_kind_is_written_as_it_was_read(void **state)
{
	static const char *const lines[] = {
		"start keep_last_ns=5\n",
		"end reason=exit\n",
		"process tgid=7 ppid=0 threads=7,8 comm=a%20b%0A%25 start_ticks=9\n",
		"cgroup tgid=7 path=/user.slice/user@1000.service\n",
		"program scope=all tgid=7 cgroup=/a\n",
		"probe id=3 symbol=_Z5framev\n",
		"unseen dev=0000:03:00.0 what=ROCm%20compute tgid=7\n",
		"trigger condition=frame_ms%3E100 tgid=7 frame_ns=1 age_ns=2\n",
		"clocks dev=gpu steps_khz=1,2 khz=2\n",
		"pmu dev=0000:00:02.0 engine=rcs0 busy_ns=0 sema_ns=0\n",
		"pmu dev=0000:00:02.0 gt=1 megacycles=4 awake_ns=0\n",
		"gpu dev=d id=0x750 cores=2 core_mask=0x8000000000000001 l2_slices=1 bus_bytes=16 interface=vinstr fe=0x50\n",
		"counter-name core:4=MINE\n",
		"counters seq=0 part=2 parts=3 span_ns=0 age_ns=1 end_ns=9 job=pp2 pp:7=18446744073709551615\n",
		"counters seq=4 dropped=1\n",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
		g_autofree char *line = NULL;

		assert_true(parse(lines[i]));
		line = gp_note_format(&note);
		assert_string_equal(line + strlen(GP_NOTE_PREFIX), lines[i]);
	}
}

static void bad_values_read_as_missing(void **state)
{
	assert_false(parse("later key=1"));
	assert_false(parse(""));
	assert_true(parse("process tgid=4294967297 ppid=-1 threads=1,x,,2 comm=a%20b later=1"));
	assert_int_equal(note.process.tgid | note.process.ppid, 0);
	assert_int_equal(note.process.threads->len, 2);
	assert_string_equal(note.process.comm, "a b");
	assert_true(parse("pmu busy_ns=1x"));
	assert_int_equal(note.pmu.busy_ns, GP_NOTE_ABSENT);
	assert_null(note.pmu.dev);
}

static void a_malformed_sample_is_dropped(void **state)
{
	static const char *const lines[] = {
		"counters seq=1 core:4=1",	     "counters span_ns=1 core:999=1",
		"counters span_ns=1 core:4=-1",	     "counters span_ns=1 job=xx0",
		"counters span_ns=9007199254740992", "counters span_ns=1 age_ns=",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
		assert_true(parse(lines[i]));
		assert_true(note.counters.dropped);
	}
	assert_true(parse("counters span_ns=1 core:4=0x10 later=1"));
	assert_false(note.counters.dropped);
	assert_int_equal(note.counters.parts, 1);
	assert_int_equal(g_array_index(note.counters.values, struct gp_counter_value, 0).count, 16);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_kind_is_written_as_it_was_read),
		cmocka_unit_test(bad_values_read_as_missing),
		cmocka_unit_test(a_malformed_sample_is_dropped),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
