// SPDX-License-Identifier: GPL-2.0
/* From probes' events to frame marks and the labels of VA contexts. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "format/calls.h"

enum {
	VLD = 1,
	ENC_SLICE = 6,
	ENC_SLICE_LP = 8,
	VIDEO_PROC = 10
};
enum {
	SLICE_DATA = 5,
	ENC_PICTURE_PARAMETER = 23,
	PROC_PIPELINE = 41
};

static struct gp_calls *calls;
static int64_t now_ns, begin_ns;
static int32_t pid, tgid;

static int set_up(void **state)
{
	calls = gp_calls_new();
	now_ns = 0;
	pid = 11;
	tgid = 10;
	return 0;
}

static int tear_down(void **state)
{
	gp_calls_free(calls);
	return 0;
}

static const struct gp_call_stream *add(struct gp_call call)
{
	call.time_ns = ++now_ns;
	call.pid = pid;
	call.tgid = tgid;
	return gp_calls_add(calls, &call, &begin_ns);
}

static void enter(enum gp_role role, uint32_t probe, uint64_t object, uint64_t kind)
{
	assert_null(add((struct gp_call){ role, probe, .object = object, .kind = kind }));
}

static const struct gp_call_stream *leave(enum gp_role role, uint32_t probe)
{
	return add((struct gp_call){ role, probe, .returned = true });
}

static void create_config(uint32_t entrypoint, uint32_t status)
{
	enter(GP_ROLE_VA_CONFIG, 1, 0, entrypoint);
	add((struct gp_call){ GP_ROLE_VA_CONFIG, 1, .returned = true, .status = status });
}

static void create_context(uint32_t config, uint32_t context)
{
	enter(GP_ROLE_VA_CONTEXT, 2, config, 0);
	add((struct gp_call){ GP_ROLE_VA_CONTEXT, 2, .returned = true, .object = context,
			      .has_object = true });
}

static const struct gp_call_stream *picture(uint32_t context)
{
	enter(GP_ROLE_VA_END, 3, context, 0);
	return leave(GP_ROLE_VA_END, 3);
}

static void assert_label(uint32_t context, const char *label, bool guess)
{
	bool guessed;

	assert_string_equal(gp_va_label(picture(context)->context, &guessed) ?: "none", label);
	assert_int_equal(guessed, guess);
}

static void names_give_role_and_probe(void **state)
{
	struct gp_call call;

	assert_true(gp_call_parse_name(&call, "gpuprof_u_va_config_end_12"));
	assert_true(call.role == GP_ROLE_VA_CONFIG_END && call.probe == 12 && !call.returned);
	assert_true(gp_call_parse_name(&call, "gpuprof_u_va_config_3_ret"));
	assert_true(call.role == GP_ROLE_VA_CONFIG && call.probe == 3 && call.returned);
	assert_false(gp_call_parse_name(&call, "gpuprof_u_swap"));
	assert_false(gp_call_parse_name(&call, "gpuprof_u_swap_1_again"));
	assert_false(gp_call_parse_name(&call, "gpuprof_u_later_1"));
}

static void nested_calls_are_one_frame(void **state)
{
	enter(GP_ROLE_SWAP, 1, 0x100, 0);
	enter(GP_ROLE_PRESENT, 2, 0x200, 1);
	assert_null(leave(GP_ROLE_PRESENT, 2));
	assert_int_equal(leave(GP_ROLE_SWAP, 1)->last_ns, 4);
	assert_int_equal(begin_ns, 1);
	assert_int_equal(gp_calls_streams(calls)->len, 1);
}

static void a_mark_may_hold_a_swap(void **state)
{
	enter(GP_ROLE_MARK, 1, 0, 0);
	enter(GP_ROLE_SWAP, 2, 0x100, 0);
	assert_int_equal(leave(GP_ROLE_SWAP, 2)->role, GP_ROLE_SWAP);
	assert_int_equal(leave(GP_ROLE_MARK, 1)->role, GP_ROLE_MARK);
}

static void a_lost_event_spoils_one_frame(void **state)
{
	assert_null(leave(GP_ROLE_SWAP, 1));
	enter(GP_ROLE_SWAP, 1, 0x100, 0);
	enter(GP_ROLE_SWAP, 1, 0x100, 0);
	assert_int_equal(leave(GP_ROLE_SWAP, 1)->marks, 1);
	assert_int_equal(begin_ns, 3);
}

static void threads_share_a_surface_and_processes_do_not(void **state)
{
	enter(GP_ROLE_SWAP, 1, 0x100, 0);
	pid = 12;
	enter(GP_ROLE_SWAP, 1, 0x100, 0);
	assert_int_equal(leave(GP_ROLE_SWAP, 1)->marks, 1);
	pid = 11;
	assert_int_equal(leave(GP_ROLE_SWAP, 1)->marks, 2);
	pid = 20;
	tgid = 20;
	enter(GP_ROLE_SWAP, 1, 0x100, 0);
	assert_int_equal(leave(GP_ROLE_SWAP, 1)->index, 1);
}

static void a_picture_begins_at_its_own_begin(void **state)
{
	enter(GP_ROLE_VA_BEGIN, 4, 7, 0);
	enter(GP_ROLE_VA_BEGIN, 4, 8, 0);
	picture(7);
	assert_int_equal(begin_ns, 1);
	picture(8);
	assert_int_equal(begin_ns, 2);
	picture(8);
	assert_int_equal(begin_ns, 7);
}

static void configs_used_at_once_are_certain(void **state)
{
	create_config(ENC_SLICE, 13);
	create_config(VIDEO_PROC, 0);
	enter(GP_ROLE_VA_CONFIG_END, 5, 50, 0);
	create_config(VLD, 0);
	create_context(50, 1);
	create_config(ENC_SLICE_LP, 0);
	create_context(40, 2);
	create_context(50, 3);
	assert_label(1, "decode", false);
	assert_label(2, "encode", false);
	assert_label(3, "decode", false);
}

static void configs_made_together_are_a_guess_until_a_buffer(void **state)
{
	create_config(VLD, 0);
	create_config(ENC_SLICE, 0);
	create_config(VIDEO_PROC, 0);
	create_context(51, 2);
	create_context(52, 3);
	create_context(50, 1);
	assert_label(1, "decode", true);
	assert_label(2, "encode", true);
	assert_label(3, "processing", true);
	enter(GP_ROLE_VA_BUFFER, 6, 1, ENC_PICTURE_PARAMETER);
	assert_label(1, "encode", false);
}

static void buffers_label_a_context_made_unseen(void **state)
{
	assert_label(1, "none", false);
	enter(GP_ROLE_VA_BUFFER, 6, 1, PROC_PIPELINE);
	assert_label(1, "processing", false);
	enter(GP_ROLE_VA_BUFFER, 6, 1, SLICE_DATA);
	enter(GP_ROLE_VA_BUFFER, 6, 1, PROC_PIPELINE);
	assert_label(1, "decode", false);
}

static void a_reused_context_id_is_a_new_stream(void **state)
{
	assert_int_equal(picture(1)->index, 0);
	enter(GP_ROLE_VA_CONTEXT_END, 7, 1, 0);
	assert_int_equal(picture(1)->index, 1);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

static unsigned int marks_at_entry(const char *probes)
{
	unsigned int marks = 0;

	for (; *probes; probes++)
		marks += !!add((struct gp_call){ GP_ROLE_SWAP, *probes, .entry_only = true });
	return marks;
}

static void with_no_returns_nested_swaps_count_once(void **state)
{
	assert_int_equal(marks_at_entry("abcabcabc"), 3);
	/* The program now calls the innermost itself, and then goes through another dispatcher. */
	assert_int_equal(marks_at_entry("ccc"), 3);
	assert_int_equal(marks_at_entry("dcdc"), 2);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(names_give_role_and_probe),
		TEST(nested_calls_are_one_frame),
		TEST(a_mark_may_hold_a_swap),
		TEST(a_lost_event_spoils_one_frame),
		TEST(threads_share_a_surface_and_processes_do_not),
		TEST(a_picture_begins_at_its_own_begin),
		TEST(configs_used_at_once_are_certain),
		TEST(configs_made_together_are_a_guess_until_a_buffer),
		TEST(buffers_label_a_context_made_unseen),
		TEST(a_reused_context_id_is_a_new_stream),
		TEST(with_no_returns_nested_swaps_count_once),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
