// SPDX-License-Identifier: GPL-2.0
#include <curses.h>
#include <poll.h>
#include <unistd.h>

#include "top/output.h"
#include "top/snapshot.h"
#include "util/text.h"

#define BAR_MIN_COLUMNS 6
#define BAR_MAX_COLUMNS 50

enum colour {
	GREEN = 1,
	YELLOW,
	RED
};

/* Like the terminal, there is one of these. */
static struct {
	SCREEN *terminal;
	json_t *view;
	bool paused;
	bool idle_processes;
	int scrolled; /* lines above the top of the screen */
	int lines; /* drawn so far, those out of sight included */
	bool visible; /* the current line */
} screen;

static void new_line(void)
{
	int y = screen.lines++ - screen.scrolled + 1;

	screen.visible = y >= 1 && y < LINES;
	if (screen.visible)
		move(y, 0);
}

/* Add to the current line, cutting what does not fit. */
static G_GNUC_PRINTF(2, 3) void put(attr_t attributes, const char *format, ...)
{
	g_autofree char *printable = NULL;
	g_autofree char *text = NULL;
	va_list args;

	if (!screen.visible)
		return;
	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	printable = gp_text_printable(text);
	attrset(attributes);
	for (const char *p = printable; *p && screen.visible; p = g_utf8_next_char(p)) {
		screen.visible = getcurx(stdscr) + g_unichar_iswide(g_utf8_get_char(p)) < COLS - 1;
		if (screen.visible)
			addnstr(p, g_utf8_next_char(p) - p);
	}
}

static void put_figure(const json_t *record, const char *key, int columns, int decimals)
{
	json_t *value = json_object_get(record, key);

	if (json_is_number(value))
		put(A_NORMAL, " %*.*f", columns, decimals, json_number_value(value));
	else
		put(A_NORMAL, " %*s", columns, "-");
}

static void put_labelled(const char *label, const json_t *record, const char *key, int decimals,
			 const char *unit)
{
	if (!json_is_number(json_object_get(record, key)))
		return;
	put(A_NORMAL, "  %s", label);
	put_figure(record, key, 0, decimals);
	put(A_NORMAL, "%s", unit);
}

static void put_pace(const json_t *stream)
{
	put_labelled("late", stream, "late_frames", 0, "");
	put_labelled("longest", stream, "longest_ms", 1, " ms");
}

static void put_bar(double pct)
{
	int columns = MIN(COLS - getcurx(stdscr) - 5, BAR_MAX_COLUMNS);
	int filled = lround(pct * columns / 100);
	enum colour colour = pct >= 90 ? RED : pct >= 70 ? YELLOW : GREEN;

	if (columns < BAR_MIN_COLUMNS)
		return;
	put(A_NORMAL, "  [");
	for (int i = 0; i < columns; i++)
		put(COLOR_PAIR(colour), "%c", i < filled ? '|' : ' ');
	put(A_NORMAL, "]");
}

static bool any_has(const json_t *list, const char *key)
{
	json_t *item;
	size_t i;

	json_array_foreach(list, i, item)
		if (json_object_get(item, key))
			return true;
	return false;
}

static void draw_engines(const json_t *engines)
{
	bool pmu = any_has(engines, "pmu_busy_pct"), any_estimated = false, stalls = false;
	json_t *engine;
	size_t i;

	json_array_foreach(engines, i, engine)
		stalls |= gp_top_int(json_object_get(engine, "totals"), "stalled_ns") > 0;
	new_line();
	put(A_REVERSE, "%-14s %6s %s%s %5s %8s %8s%*s", "ENGINE", "BUSY%", stalls ? " STALL%" : "",
	    pmu ? "   PMU% SEMA%" : "", "QUEUE", "JOBS/S", "WAIT MS", COLS, "");
	json_array_foreach(engines, i, engine) {
		bool estimated = json_is_true(json_object_get(engine, "estimated"));

		any_estimated |= estimated;
		new_line();
		put(A_NORMAL, "%-14s", gp_top_text(engine, "name"));
		put_figure(engine, "busy_pct", 6, 1);
		put(A_NORMAL, "%c", estimated ? '~' : ' ');
		if (stalls)
			put_figure(engine, "stalled_pct", 6, 1);
		if (pmu) {
			put_figure(engine, "pmu_busy_pct", 6, 1);
			put_figure(engine, "pmu_sema_pct", 5, 1);
		}
		put_figure(engine, "queue_depth", 5, 0);
		put_figure(engine, "jobs_per_s", 8, 1);
		put_figure(engine, "wait_ms", 8, 2);
		put_bar(json_number_value(json_object_get(engine, "busy_pct")));
	}
	if (any_estimated) {
		new_line();
		put(A_DIM, "~ an estimate: the driver does not show when each job ran");
	}
}

static void draw_users(const json_t *users, bool cgroups)
{
	json_t *user;
	size_t i;

	new_line();
	new_line();
	put(A_REVERSE, "%8s %9s %8s %10s  %-*s", cgroups ? "" : "PID", "GPU MS/S", "JOBS/S",
	    "TOTAL S", COLS, cgroups ? "CGROUP" : "COMMAND");
	json_array_foreach(users, i, user) {
		if (!screen.idle_processes && !gp_top_process_active(user))
			continue;
		new_line();
		if (cgroups)
			put(A_NORMAL, "%8s", "");
		else
			put(A_NORMAL, "%8lld", gp_top_int(user, "tgid"));
		put_figure(user, "gpu_ms_per_s", 9, 1);
		put_figure(user, "jobs_per_s", 8, 1);
		put(A_NORMAL, " %10.2f  %s",
		    gp_top_int(json_object_get(user, "totals"), "busy_ns") / 1e9,
		    gp_top_text(user, cgroups ? "name" : "comm"));
	}
}

static void draw_device(const json_t *device)
{
	json_t *display;
	size_t i;

	new_line();
	new_line();
	put(A_BOLD, "%s", gp_top_text(device, "name"));
	put_labelled("busy", device, "busy_pct", 1, "%");
	put_labelled("overlap", device, "overlap_pct", 1, "%");
	put_labelled("clock", device, "mhz", 0, " MHz");
	put_labelled("limit", device, "max_mhz", 0, "");
	put_labelled("PMU", device, "pmu_mhz", 0, " MHz");
	put_labelled("media", device, "pmu_media_mhz", 0, " MHz");
	json_array_foreach(json_object_get(device, "displays"), i, display) {
		new_line();
		put(A_NORMAL, "display %lld:", gp_top_int(display, "crtc"));
		put_figure(display, "fps", 0, 1);
		put(A_NORMAL, " FPS, from pid %lld", gp_top_int(display, "tgid"));
		put_pace(display);
	}
	if (!json_array_size(json_object_get(device, "engines")))
		return;
	draw_engines(json_object_get(device, "engines"));
	draw_users(json_object_get(device, "processes"), false);
	if (json_array_size(json_object_get(device, "cgroups")) > 1)
		draw_users(json_object_get(device, "cgroups"), true);
}

static void draw(void)
{
	g_autofree char *time = screen.view ? gp_top_time(screen.view) : NULL;
	json_t *item;
	size_t i;

	erase();
	screen.lines = 0;
	screen.visible = true;
	put(A_BOLD, "gpuprof-top  %s%s", time ?: "measuring...", screen.paused ? "  paused" : "");
	put(A_DIM, "   q quit  space pause  i idle  arrows scroll");

	json_array_foreach(json_object_get(screen.view, "warnings"), i, item) {
		new_line();
		put(COLOR_PAIR(YELLOW), "%s", gp_top_text(item, "message"));
	}
	json_array_foreach(json_object_get(screen.view, "streams"), i, item) {
		new_line();
		put(A_NORMAL, "%s (%lld) %s %lld:", gp_top_text(item, "comm"),
		    gp_top_int(item, "tgid"),
		    gp_top_text(item, "label") ?: gp_top_text(item, "source"),
		    gp_top_int(item, "stream"));
		put_figure(item, "fps", 0, 1);
		put(A_NORMAL, " FPS");
		put_pace(item);
	}
	json_array_foreach(json_object_get(screen.view, "devices"), i, item)
		draw_device(item);
	refresh();
}

bool gp_top_screen_open(void)
{
	screen.terminal = newterm(NULL, stdout, stdin);
	if (!screen.terminal)
		return false;
	if (!tigetstr("cup")) {
		gp_top_screen_close();
		return false;
	}
	cbreak();
	noecho();
	keypad(stdscr, TRUE);
	curs_set(0);
	start_color();
	use_default_colors();
	init_pair(GREEN, COLOR_GREEN, -1);
	init_pair(YELLOW, COLOR_YELLOW, -1);
	init_pair(RED, COLOR_RED, -1);
	draw();
	return true;
}

static void scroll_by(int lines)
{
	screen.scrolled = CLAMP(screen.scrolled + lines, 0, MAX(screen.lines - LINES + 1, 0));
}

void gp_top_screen_show(json_t *view)
{
	if (screen.paused)
		return;
	json_decref(screen.view);
	screen.view = json_incref(view);
	scroll_by(0);
	draw();
}

bool gp_top_screen_wait(int timeout_ms)
{
	/* getch() returns at once at the end of a file, which would make this a busy loop. */
	if (!isatty(STDIN_FILENO)) {
		poll(NULL, 0, timeout_ms);
		return true;
	}
	timeout(timeout_ms);
	switch (getch()) {
	case ERR:
		return true;
	case 'q':
		return false;
	case ' ':
		screen.paused = !screen.paused;
		break;
	case 'i':
		screen.idle_processes = !screen.idle_processes;
		break;
	case KEY_UP:
		scroll_by(-1);
		break;
	case KEY_DOWN:
		scroll_by(1);
		break;
	case KEY_PPAGE:
		scroll_by(1 - LINES);
		break;
	case KEY_NPAGE:
		scroll_by(LINES - 1);
		break;
	}
	draw();
	return true;
}

void gp_top_screen_close(void)
{
	endwin();
	delscreen(screen.terminal);
	json_decref(g_steal_pointer(&screen.view));
}
