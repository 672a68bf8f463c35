// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "tests/lib/scene.h"
#include "util/options.h"
#include "util/text.h"

static void assert_frees(char *got, const char *want)
{
	assert_string_equal(got, want);
	free(got);
}

static void printable_text_moves_no_cursor(void **state)
{
	assert_frees(gp_text_printable("Web Co\xc3\xb1tent"), "Web Co\xc3\xb1tent");
	assert_frees(gp_text_printable("\033[2J\r\n\x7f"), "\\x1b[2J\\x0d\\x0a\\x7f");
	assert_frees(gp_text_printable("\xc2\x9b\xe2\x80\xae"), "\\xc2\\x9b\\xe2\\x80\\xae");
	assert_frees(gp_text_printable("\xff\xe6\x97"), "\\xff\\xe6\\x97");
}

static void a_csv_field_is_no_formula(void **state)
{
	assert_frees(gp_text_csv(""), "");
	assert_frees(gp_text_csv("a-b"), "a-b");
	assert_frees(gp_text_csv("=1+1"), "'=1+1");
	assert_frees(gp_text_csv(" @x"), "' @x");
	assert_frees(gp_text_csv("-a,\"b"), "\"'-a,\"\"b\"");
	assert_frees(gp_text_csv("\t=1"), "\\x09=1");
}

static void wraps_at_spaces_and_inside_long_words(void **state)
{
	char *text;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	gp_text_wrap(out, "- ", "one two three abcdefghij", 9);
	fclose(out);
	assert_frees(text, "- one two\n  three\n  abcdefg\n  hij\n");
}

static void seconds_are_exact(void **state)
{
	static const char *const bad[] = {
		"", ".", "-1", "1e3", "1,5", "1s", "nan", "99999999999"
	};
	int64_t ns;

	assert_true(gp_option_seconds("--to", "1700000000.000000001", &ns, NULL));
	assert_int_equal(ns, 1700000000000000001);
	assert_true(gp_option_seconds("--to", ".5", &ns, NULL));
	assert_int_equal(ns, 500000000);
	for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
		assert_false(gp_option_seconds("--to", bad[i], &ns, NULL));
}

int main(void)
{
	static const struct CMUnitTest tests[] = {
		cmocka_unit_test(printable_text_moves_no_cursor),
		cmocka_unit_test(a_csv_field_is_no_formula),
		cmocka_unit_test(wraps_at_spaces_and_inside_long_words),
		cmocka_unit_test(seconds_are_exact),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
