// SPDX-License-Identifier: GPL-2.0
/* The sandbox: its messages arrive whole and in order, and its child's end is seen. */
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "import/files/sandbox.h"

#define MESSAGES 5000

/* Mostly short, some empty, and some of the greatest size. */
static uint32_t size_of(GRand *rand)
{
	return g_rand_int_range(rand, 0, 300) ? g_rand_int_range(rand, 0, 600) :
						GP_SANDBOX_MAX_MESSAGE;
}

static void send_many(struct gp_sandbox *sandbox, void *data)
{
	GRand *rand = g_rand_new_with_seed(1);

	for (int i = 0; i < MESSAGES; i++) {
		uint32_t size = size_of(rand);

		memset(gp_sandbox_send(sandbox, size), i, size);
	}
}

static void test_messages_of_any_size_come_whole_and_in_order(void **state)
{
	struct gp_sandbox *sandbox = gp_sandbox_start(send_many, NULL, NULL);
	g_autofree char *expected = g_malloc(GP_SANDBOX_MAX_MESSAGE);
	g_autoptr(GRand) rand = g_rand_new_with_seed(1);
	uint32_t size;

	for (int i = 0; i < MESSAGES; i++) {
		const char *message = gp_sandbox_receive(sandbox, &size);

		assert_non_null(message);
		assert_int_equal((uintptr_t)message % 8, 0);
		assert_int_equal(size, size_of(rand));
		assert_true(!memcmp(message, memset(expected, i, size), size));
	}
	assert_null(gp_sandbox_receive(sandbox, &size));
	assert_null(gp_sandbox_end(sandbox));
}

static void test_a_child_with_more_to_send_can_be_ended(void **state)
{
	struct gp_sandbox *sandbox = gp_sandbox_start(send_many, NULL, NULL);
	uint32_t size;

	assert_non_null(gp_sandbox_receive(sandbox, &size));
	assert_null(gp_sandbox_end(sandbox));
}

static void double_each(struct gp_sandbox *sandbox, void *data)
{
	for (;;) {
		uint64_t question = gp_sandbox_listen(sandbox);

		*(uint64_t *)gp_sandbox_send(sandbox, sizeof(uint64_t)) = 2 * question;
	}
}

static void test_each_question_gets_its_answer(void **state)
{
	struct gp_sandbox *sandbox = gp_sandbox_start(double_each, NULL, NULL);
	uint32_t size;

	for (uint64_t question = UINT32_MAX - 100; question <= UINT32_MAX; question++) {
		gp_sandbox_ask(sandbox, question);
		assert_int_equal(*(const uint64_t *)gp_sandbox_receive(sandbox, &size),
				 2 * question);
	}
	assert_null(gp_sandbox_end(sandbox));
}

static void die(struct gp_sandbox *sandbox, void *number)
{
	gp_sandbox_send(sandbox, 1);
	raise(GPOINTER_TO_INT(number));
}

static const char *why_gone_by(int number)
{
	struct gp_sandbox *sandbox = gp_sandbox_start(die, GINT_TO_POINTER(number), NULL);
	uint32_t size;

	assert_null(gp_sandbox_receive(sandbox, &size));
	gp_sandbox_ask(sandbox, 1);
	assert_null(gp_sandbox_receive(sandbox, &size));
	return gp_sandbox_end(sandbox);
}

static void test_a_crash_or_a_stall_ends_only_the_child(void **state)
{
	assert_null(why_gone_by(SIGSEGV));
	assert_null(why_gone_by(SIGPROF));
	assert_non_null(strstr(why_gone_by(SIGKILL), "lack of memory"));
}

static void spoil_a_size(struct gp_sandbox *sandbox, void *data)
{
	((uint64_t *)gp_sandbox_send(sandbox, 8))[-1] = UINT64_MAX;
}

static void test_a_size_that_was_overwritten_is_not_followed(void **state)
{
	struct gp_sandbox *sandbox = gp_sandbox_start(spoil_a_size, NULL, NULL);
	uint32_t size;

	assert_null(gp_sandbox_receive(sandbox, &size));
	assert_null(gp_sandbox_end(sandbox));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_messages_of_any_size_come_whole_and_in_order),
		cmocka_unit_test(test_a_child_with_more_to_send_can_be_ended),
		cmocka_unit_test(test_each_question_gets_its_answer),
		cmocka_unit_test(test_a_crash_or_a_stall_ends_only_the_child),
		cmocka_unit_test(test_a_size_that_was_overwritten_is_not_followed),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
