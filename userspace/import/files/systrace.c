// SPDX-License-Identifier: GPL-2.0
#include "import/files/systrace.h"

/* The state stands after USER, PID, PPID, VSZ, RSS and, unless they are blank, WCHAN and PC. */
#define FIRST_STATE_COLUMN 5

static bool ends_with(struct gp_text text, const char *end)
{
	return text.length >= strlen(end) &&
	       gp_text_is(gp_text_after(text, text.length - strlen(end)), end);
}

struct gp_text gp_systrace_unescape(struct gp_text line)
{
	static const char *const ends[] = { "\\r\\n\\", "\\n\\", "\\n\";" };

	for (size_t i = 0; i < G_N_ELEMENTS(ends); i++)
		if (ends_with(line, ends[i]))
			return (struct gp_text){ line.at, line.length - strlen(ends[i]) };
	return line;
}

static void skip_spaces(struct gp_text *text)
{
	while (text->length && g_ascii_isspace(*text->at))
		*text = gp_text_after(*text, 1);
}

static struct gp_text take_word(struct gp_text *text)
{
	struct gp_text word = { text->at };

	while (word.length < text->length && !g_ascii_isspace(word.at[word.length]))
		word.length++;
	*text = gp_text_after(*text, word.length);
	skip_spaces(text);
	return word;
}

/* Returns 0 for a word that is no pid. */
static int32_t pid_of(struct gp_text word)
{
	int32_t pid = 0;

	for (size_t i = 0; i < word.length; i++) {
		if (!g_ascii_isdigit(word.at[i]) || word.length > 9)
			return 0;
		pid = pid * 10 + word.at[i] - '0';
	}
	return pid;
}

/*
 * USER PID PPID VSZ RSS WCHAN PC S NAME COMM
 * USER PID TID CMD
 */
static void read_list(struct gp_systrace *page, struct gp_roster *roster, struct gp_text line)
{
	struct gp_text user = take_word(&line), second = take_word(&line), third = take_word(&line);
	int32_t tgid = pid_of(second);

	if (gp_text_is(user, "USER") && gp_text_is(second, "PID")) {
		page->list = gp_text_is(third, "TID") ? GP_LIST_THREADS : GP_LIST_PROCESSES;
	} else if (!tgid) {
		page->list = user.length ? GP_LIST_NONE : page->list;
	} else if (page->list == GP_LIST_THREADS) {
		gp_roster_list_thread(roster, tgid, pid_of(third), line);
	} else if (page->list == GP_LIST_PROCESSES) {
		for (int column = 3; line.length; column++) {
			struct gp_text state = take_word(&line), name;

			if (column < FIRST_STATE_COLUMN || state.length != 1 ||
			    !g_ascii_isalpha(*state.at))
				continue;
			/* Brackets mean that it has no command line, as a kernel thread has none. */
			name = take_word(&line);
			gp_roster_list_process(roster, tgid,
					       gp_text_starts(name, "[") ? GP_NO_TEXT : name);
			break;
		}
	}
}

/* Whether the last script that a line of HTML opens is still open at its end, and is code. */
static bool opens_code(struct gp_text line)
{
	const char *tag = gp_text_find(line, "<script"), *next;

	if (!tag)
		return false;
	line = gp_text_after(line, tag + 1 - line.at);
	while ((next = gp_text_find(line, "<script")))
		line = gp_text_after(line, next + 1 - line.at);
	return !gp_text_find(line, "</script>") && !gp_text_find(line, "trace-data") &&
	       !gp_text_find(line, "application/text");
}

void gp_systrace_line(struct gp_systrace *page, struct gp_roster *roster, struct gp_text line)
{
	const char *close = page->in_script ? gp_text_find(line, "</script>") : NULL;

	if (close) {
		page->in_script = false;
		line = gp_text_after(line, close - line.at);
	}
	skip_spaces(&line);
	if (!page->in_script && gp_text_starts(line, "<"))
		page->in_script = opens_code(line);
	if (!page->in_script)
		read_list(page, roster, line);
	else if (gp_text_starts(line, "# tracer: ") || ends_with(line, "= \"\\"))
		page->in_script = false;
}
