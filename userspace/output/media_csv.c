// SPDX-License-Identifier: GPL-2.0
/* The two files of Intel's MediaPerfParser, with its columns, padding and trailing commas. */

#include <errno.h>
#include <inttypes.h>
#include <math.h>

#include "output/output.h"
#include "timeline/sort.h"
#include "util/array.h"
#include "util/error.h"
#include "util/outfile.h"
#include "util/text.h"

#define BIT(engine) (1U << (engine))
#define MFX (BIT(GP_MEDIA_VIDEO) | BIT(GP_MEDIA_VIDEO2))
#define RENDER BIT(GP_MEDIA_3D)
#define VEBOX BIT(GP_MEDIA_VEBOX)
#define ENGINE_SETS BIT(GP_MEDIA_ENGINES)
#define TYPE_BYTES 96
#define TRAFFIC_COLUMNS 6

/* The tasks of one function on one engine. */
struct row {
	const struct gp_media_task *first;
	uint64_t tasks;
	double sum_ms, squares, min_ms, max_ms;
};

/* How long each set of engines, and no other, was busy. */
struct occupancy {
	double ms[ENGINE_SETS];
	double total_ms;
	unsigned int used;
};

static const char *const engine_names[GP_MEDIA_ENGINES] = {
	[GP_MEDIA_3D] = "3d",	      [GP_MEDIA_VIDEO] = "video",
	[GP_MEDIA_BLT] = "blt",	      [GP_MEDIA_VEBOX] = "VE (vid enh)",
	[GP_MEDIA_VIDEO2] = "video2", [GP_MEDIA_UNKNOWN] = "unknown",
};

static const char *class_name(const struct gp_media_task *task)
{
	static const char *const names[GP_MEDIA_CLASSES] = {
		[GP_MEDIA_DECODE] = "DECODE", [GP_MEDIA_LIBVA] = "LIBVA",
		[GP_MEDIA_ENCODE] = "ENCODE", [GP_MEDIA_PROCESSING] = "VPREP",
		[GP_MEDIA_COMPUTE] = "CM",
	};

	return names[gp_media_class_of(task)] ?: "UNKNOWN";
}

static const char *type_name(const struct gp_media_task *task, char *text)
{
	static const char *const decoders[16] = {
		"MPEG2IDCT", "MPEG2VLD", "VC1IT",   "VC1VLD",	     "H264VLD",	      "JPEG",
		"AV1VLD",    "VP8VLD",	 "HEVCVLD", [12] = "VP9VLD", [14] = "VVCVLD",
	};
	static const char *const encoders[16] = {
		"AVC", [2] = "MPEG2", "VP8", "JPEG", [6] = "HEVC", "VP9", "AV1",
	};
	static const char *const pictures[4] = { "MIXED", "I", "P", "B" };
	unsigned int function = task->function & 0xfff, call = function >> 2 & 0x3f;
	enum gp_media_class class = gp_media_class_of(task);
	char other_call[16];

	g_snprintf(other_call, sizeof(other_call), "CALL_%u", call);
	if (class == GP_MEDIA_DECODE && function < 0x100 && !(function & 0xc) &&
	    decoders[function >> 4])
		g_snprintf(text, TYPE_BYTES, "%s_MODE_%s_TYPE", decoders[function >> 4],
			   pictures[function & 3]);
	else if (class == GP_MEDIA_ENCODE && encoders[function >> 8])
		g_snprintf(text, TYPE_BYTES, "ENCODE_MODE_%s_ENCODE_ENC_PAK_%s_%s_TYPE",
			   encoders[function >> 8],
			   call == 0 ? "MBENC_KERNEL" :
			   call == 8 ? "PAK_ENGINE" :
				       other_call,
			   pictures[function & 3]);
	else if (class == GP_MEDIA_PROCESSING && !(function & ~0x2f) && function & 0xf)
		g_snprintf(text, TYPE_BYTES, "VPHAL_%s%uLAYER%s", function & 0x20 ? "ROT_" : "",
			   function & 0xf, (function & 0xf) > 1 ? "S" : "");
	else
		g_snprintf(text, TYPE_BYTES, "TAG_0x%04X", task->function);
	return text;
}

static double task_ms(const struct gp_media_task *task)
{
	return (task->end_ns - task->begin_ns) / 1e6;
}

static double percent(double part, double whole)
{
	return whole > 0 ? 100 * part / whole : 0;
}

static void write_title(FILE *out, const struct gp_media *media)
{
	static const char *const platforms[32] = {
		[2] = "HSW", "BDW", "SKL", "CNL", "CNL", "ICL", "ICL", "TGL", "TGL",
	};
	g_autofree char *base = g_path_get_basename(media->name);
	g_autofree char *title = g_strdup_printf("PerfReport_%s  ", base);
	g_autofree char *field = gp_text_csv(title);

	fprintf(out, "%s,TimeStamp: %fms,Platform: %s,\n", field, 1e3 / media->tick_hz,
		platforms[media->generation] ?: "UNKNOWN");
}

static void write_raw(FILE *out, const struct gp_media *media)
{
	char type[TYPE_BYTES];

	write_title(out, media);
	fputs(",\nNumPerfCmds,Engine,PERF_TAG,SUBTYPE,BUFFERID,FRAMEID,Time,GT Traffic (MB),IA Traffic (MB), IO Traffic (MB),GT+IA Traffic (MB),Read Traffic (MB),Write Traffic (MB),Timestamp Begin, Timestamp End,",
	      out);
	for (int i = 0; i < GP_MEDIA_REGISTERS; i++)
		fprintf(out, "Register%s[%d],", i < 8 ? "Begin" : "End", i % 8 + 1);
	fputc('\n', out);

	gp_array_for_each(const struct gp_media_task, task, media->tasks) {
		fprintf(out, "%u,%-20s,%-20s,%-20s,%u,%u,%-10.3f,", task->index,
			engine_names[task->engine], class_name(task), type_name(task, type),
			task->buffer_id, task->frame_id, task_ms(task));
		for (int i = 0; i < TRAFFIC_COLUMNS; i++)
			fprintf(out, "%-10.3f,", 0.0);
		fprintf(out, "%8" PRIu64 ",%8" PRIu64 ",", task->begin_ticks, task->end_ticks);
		for (int i = 0; i < GP_MEDIA_REGISTERS; i++)
			fprintf(out, "%8u,", task->registers[i]);
		fputc('\n', out);
	}
}

static void measure(const struct gp_media *media, struct occupancy *occupancy)
{
	struct edge {
		int64_t time_ns;
		int engine;
		int step;
	};
	g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(struct edge));
	int64_t last_ns = g_array_index(media->tasks, struct gp_media_task, 0).begin_ns;
	int running[GP_MEDIA_ENGINES] = {};
	unsigned int busy = 0;

	gp_array_for_each(const struct gp_media_task, task, media->tasks) {
		struct edge pair[] = { { task->begin_ns, task->engine, 1 },
				       { task->end_ns, task->engine, -1 } };

		g_array_append_vals(edges, pair, 2);
		occupancy->used |= BIT(task->engine);
	}
	gp_sort_by_time(edges);
	gp_array_for_each(const struct edge, edge, edges) {
		occupancy->ms[busy] += (edge->time_ns - last_ns) / 1e6;
		occupancy->total_ms += (edge->time_ns - last_ns) / 1e6;
		last_ns = edge->time_ns;
		running[edge->engine] += edge->step;
		busy = running[edge->engine] ? busy | BIT(edge->engine) : busy & ~BIT(edge->engine);
	}
}

/* The time with an engine of each of three groups busy. */
static double together_ms(const struct occupancy *occupancy, unsigned int a, unsigned int b,
			  unsigned int c)
{
	double ms = 0;

	for (unsigned int set = 0; set < ENGINE_SETS; set++)
		ms += set & a && set & b && set & c ? occupancy->ms[set] : 0;
	return ms;
}

static double busy_ms(const struct occupancy *occupancy, unsigned int group)
{
	return together_ms(occupancy, group, group, group);
}

static void write_figure(FILE *out, const char *name, double value)
{
	fprintf(out, ",%s,%-10.3f,\n", name, value);
}

static void write_concurrency(FILE *out, const struct occupancy *occupancy)
{
	static const struct {
		const char *name;
		unsigned int a, b, c;
	} lines[] = {
		{ "MFX & Render Concurrency(%)", MFX, RENDER, RENDER },
		{ "MFX & VEBOX Concurrency(%)", MFX, VEBOX, VEBOX },
		{ "Render & VEBOX Concurrency(%)", RENDER, VEBOX, VEBOX },
		{ "Render & VEBOX & MFX Concurrency(%)", RENDER, VEBOX, MFX },
	};
	double overlap_ms = 0;

	if (occupancy->used & MFX && occupancy->used & RENDER && occupancy->used & VEBOX) {
		for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
			write_figure(out, lines[i].name,
				     percent(together_ms(occupancy, lines[i].a, lines[i].b,
							 lines[i].c),
					     busy_ms(occupancy,
						     lines[i].a | lines[i].b | lines[i].c)));
		return;
	}
	for (unsigned int set = 0; set < ENGINE_SETS; set++)
		overlap_ms += set & (set - 1) ? occupancy->ms[set] : 0;
	write_figure(out, "Concurrency(%)",
		     percent(overlap_ms, busy_ms(occupancy, occupancy->used)));
}

static void write_overall(FILE *out, const struct gp_media *media,
			  const struct occupancy *occupancy)
{
	static const struct {
		const char *name;
		unsigned int group;
		bool always;
	} lines[] = {
		{ "GPU Utilization(%)", ENGINE_SETS - 1, true },
		{ "Render Utilization(%)", RENDER, true },
		{ "MFX Utilization(%)", BIT(GP_MEDIA_VIDEO), true },
		{ "VDBox2 Utilization(%)", BIT(GP_MEDIA_VIDEO2) },
		{ "VEBOX Utilization(%)", VEBOX },
	};
	double per_s = occupancy->total_ms > 0 ? 1e3 / occupancy->total_ms : 0;

	fputs("Overall Report:,\n", out);
	write_figure(out, "Total Time (Seconds)", occupancy->total_ms / 1e3);
	for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
		if (lines[i].always || occupancy->used & lines[i].group)
			write_figure(out, lines[i].name,
				     percent(busy_ms(occupancy, lines[i].group),
					     occupancy->total_ms));
	write_figure(out, "Decode FPS(frame/s)", media->frames[GP_MEDIA_DECODE] * per_s);
	write_figure(out, "Encode FPS(frame/s)", media->frames[GP_MEDIA_ENCODE] * per_s);
	write_concurrency(out, occupancy);
}

/* In the order in which they first appear. */
static GPtrArray *sum_rows(const struct gp_media *media)
{
	g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
	GPtrArray *rows = g_ptr_array_new_with_free_func(g_free);

	gp_array_for_each(const struct gp_media_task, task, media->tasks) {
		void *key = GUINT_TO_POINTER(task->engine << 16 | task->function);
		struct row *row = g_hash_table_lookup(known, key);
		double ms = task_ms(task);

		if (!row) {
			row = g_new(struct row, 1);
			*row = (struct row){ .first = task, .min_ms = ms };
			g_hash_table_insert(known, key, row);
			g_ptr_array_add(rows, row);
		}
		row->tasks++;
		row->sum_ms += ms;
		row->squares += ms * ms;
		row->min_ms = MIN(row->min_ms, ms);
		row->max_ms = MAX(row->max_ms, ms);
	}
	return rows;
}

static void write_report(FILE *out, const struct gp_media *media)
{
	g_autoptr(GPtrArray) rows = sum_rows(media);
	struct occupancy occupancy = {};
	char type[TYPE_BYTES];

	measure(media, &occupancy);
	write_title(out, media);
	fputs("Detailed Report:,\nEngine,Perf Tag,Pipe Tag,Type,Engine Instance,Total Time,Num of Tasks,Utilization,Avg Time,Max Time,Min Time,Dev Time,Perf Value,\n",
	      out);
	for (unsigned int i = 0; i < rows->len; i++) {
		const struct row *row = rows->pdata[i];
		double mean_ms = row->sum_ms / row->tasks;

		fprintf(out, "%-20s,%-20s,%-20s,%-20s,0,%-10.3f,%" PRIu64 ",",
			engine_names[row->first->engine], class_name(row->first), "LEGACY",
			type_name(row->first, type), row->sum_ms, row->tasks);
		fprintf(out, "%-10.3f,%-10.3f,%-10.3f,%-10.3f,%-10.3f,%-20s,\n",
			percent(row->sum_ms, occupancy.total_ms), mean_ms, row->max_ms, row->min_ms,
			sqrt(fmax(row->squares / row->tasks - mean_ms * mean_ms, 0)), "");
	}
	write_overall(out, media, &occupancy);
}

bool gp_write_media_csv(const struct gp_media *media, const void *dir, GError **error)
{
	g_autofree char *raw_path = g_build_filename(dir, "RawPerfData.csv", NULL);
	g_autofree char *report_path = g_build_filename(dir, "Report.csv", NULL);
	struct gp_outfile *raw, *report = NULL;
	bool ok;

	if (g_mkdir_with_parents(dir, 0777))
		return gp_fail(error, "cannot make %s: %s", (const char *)dir, g_strerror(errno));
	raw = gp_outfile_open(raw_path, error);
	if (raw)
		report = gp_outfile_open(report_path, error);
	if (report) {
		write_raw(raw->stream, media);
		write_report(report->stream, media);
	}
	ok = report && gp_outfile_flush(raw, error) && gp_outfile_flush(report, error) &&
	     gp_outfile_commit(g_steal_pointer(&raw), error) &&
	     gp_outfile_commit(g_steal_pointer(&report), error);
	gp_outfile_discard(raw);
	gp_outfile_discard(report);
	return ok;
}
