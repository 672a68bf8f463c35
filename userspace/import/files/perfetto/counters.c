// SPDX-License-Identifier: GPL-2.0
/* GPU counters, which the phone's own software names and works out. They become gauges. */

#include <inttypes.h>
#include <math.h>

#include "import/files/perfetto/reader.h"
#include "util/array.h"

/*
 * Samples are summed into spans, so that memory grows with the logarithm of their number. A span
 * is at most one part in this many of the time since its gauge's first sample.
 */
#define SPAN_PARTS 1024

/* GpuCounterDescriptor.MeasureUnit */
static const char *const units[] = {
	NULL,		"bit",	  "kbit",      "Mbit",	     "Gbit",
	"Tbit",		"Pbit",	  "B",	       "kB",	     "MB",
	"GB",		"TB",	  "PB",	       "Hz",	     "kHz",
	"MHz",		"GHz",	  "THz",       "PHz",	     "ns",
	"us",		"ms",	  "s",	       "min",	     "h",
	"vertices",	"pixels", "triangles", "mW",	     "W",
	"kW",		"J",	  "V",	       "A",	     "degC",
	"degF",		"K",	  "%",	       "primitives", "fragments",
	"instructions",
};

/* One for each of the timeline's gauges. Spans are on its clock until pf_finish_counters(). */
struct gauge {
	uint32_t clock;
	uint32_t last_span; /* plus 1; 0 if it has none */
	uint64_t first_time;
};

GArray *pf_gauges_new(void)
{
	return g_array_new(FALSE, TRUE, sizeof(struct gauge));
}

/* Returns GP_NO_ROW past the limit. */
static uint32_t find_gauge(struct pf_reader *reader, struct pf_id id)
{
	GArray *gauges = gp_build_timeline(reader->builder)->gauges;
	uint32_t index = pf_id_get(reader, id);
	struct gp_gauge gauge = {};

	if (index != GP_NO_ROW ||
	    !gp_build_within(reader->builder, gauges->len + 1, GP_MAX_GAUGES, "GPU counters"))
		return index;
	gauge.name = g_strdup_printf("counter %" PRIu64, id.id);
	pf_id_set(reader, id, gauges->len);
	g_array_set_size(reader->gauges, gauges->len + 1);
	return g_array_append_val(gauges, gauge)->len - 1;
}

static const char *unit_of(const struct pf_field *field)
{
	return field->value < G_N_ELEMENTS(units) ? units[field->value] : NULL;
}

static void read_descriptor(struct pf_reader *reader, struct pf_id id, struct gp_text bytes)
{
	struct pf_field field, spec[SPEC_FIELDS];

	pf_for_each(field, bytes, &reader->damaged) {
		const char *unit, *per;
		struct gp_gauge *gauge;
		struct gp_text name;
		uint32_t index;

		if (field.number != DESCRIPTOR_SPEC)
			continue;
		pf_unpack(field.bytes, spec, &reader->damaged);
		name = spec[SPEC_NAME].bytes;
		id.id = spec[SPEC_ID].value;
		index = find_gauge(reader, id);
		if (index == GP_NO_ROW || !name.length)
			continue;
		gauge = &g_array_index(gp_build_timeline(reader->builder)->gauges, struct gp_gauge,
				       index);
		unit = unit_of(&spec[SPEC_UNIT]);
		per = unit_of(&spec[SPEC_PER_UNIT]);
		g_free(gauge->name);
		g_free(gauge->unit);
		gauge->name = g_strndup(name.at, MIN(name.length, GP_MAX_NAME_BYTES));
		gauge->unit = per ? g_strconcat(unit ?: "1", "/", per, NULL) : g_strdup(unit);
	}
}

/* An interned descriptor's id holds within one sequence of packets. */
static struct pf_id interned_id(const struct pf_packet *packet, uint64_t descriptor)
{
	return (struct pf_id){ PF_ID_INTERNED_COUNTER, packet->sequence * 4099 + descriptor };
}

void pf_read_interned_counters(struct pf_reader *reader, const struct pf_packet *packet,
			       struct gp_text bytes)
{
	struct pf_field interned[INTERNED_FIELDS];

	pf_unpack(bytes, interned, &reader->damaged);
	read_descriptor(reader, interned_id(packet, interned[INTERNED_ID].value),
			interned[INTERNED_VALUE].bytes);
}

static void add_sample(struct pf_reader *reader, uint32_t index, uint32_t clock, uint64_t time,
		       double value)
{
	GArray *spans = gp_build_timeline(reader->builder)->gauge_spans;
	struct gauge *gauge = &g_array_index(reader->gauges, struct gauge, index);
	struct gp_gauge_span *span;

	if (gauge->last_span) {
		span = &g_array_index(spans, struct gp_gauge_span, gauge->last_span - 1);
		if (time >= (uint64_t)span->end_ns && time > gauge->first_time &&
		    time - span->start_ns < (time - gauge->first_time) / SPAN_PARTS) {
			span->end_ns = time;
			span->sum += value;
			span->min = fmin(span->min, value);
			span->max = fmax(span->max, value);
			span->samples++;
			return;
		}
	} else {
		gauge->clock = clock;
		gauge->first_time = time;
	}
	gauge->last_span = 1 + gp_build_row(reader->builder, spans,
					    &(struct gp_gauge_span){ time, time, value, value,
								     value, 1, index },
					    "counter samples");
}

void pf_read_counters(struct pf_reader *reader, const struct pf_packet *packet,
		      struct gp_text bytes)
{
	struct pf_field event[COUNTERS_FIELDS], sample[SAMPLE_FIELDS], field;
	uint32_t clock = pf_clock(reader, packet), index;
	struct pf_id id = { PF_ID_COUNTER };
	double value;

	pf_unpack(bytes, event, &reader->damaged);
	id.scope = event[COUNTERS_GPU].value;
	read_descriptor(reader, id, event[COUNTERS_DESCRIPTOR].bytes);
	if (event[COUNTERS_DESCRIPTOR_ID].number)
		id = interned_id(packet, event[COUNTERS_DESCRIPTOR_ID].value);
	pf_for_each(field, bytes, &reader->damaged) {
		if (field.number != COUNTERS_SAMPLE)
			continue;
		pf_unpack(field.bytes, sample, &reader->damaged);
		value = (int64_t)sample[SAMPLE_INTEGER].value;
		if (sample[SAMPLE_REAL].number)
			memcpy(&value, &sample[SAMPLE_REAL].value, sizeof(value));
		id.id = sample[SAMPLE_ID].value;
		index = find_gauge(reader, id);
		if (index != GP_NO_ROW && packet->time && isfinite(value))
			add_sample(reader, index, clock, packet->time, value);
	}
}

void pf_finish_counters(struct pf_reader *reader)
{
	GArray *spans = gp_build_timeline(reader->builder)->gauge_spans;
	uint32_t kept = 0;

	gp_array_for_each(struct gp_gauge_span, span, spans) {
		uint32_t clock = g_array_index(reader->gauges, struct gauge, span->gauge).clock;

		span->start_ns = pf_time_ns(reader, clock, span->start_ns);
		span->end_ns = pf_time_ns(reader, clock, span->end_ns);
		if (span->start_ns >= 0 && span->end_ns >= span->start_ns &&
		    gp_build_event(reader->builder, PF_BUFFER_COUNTERS, GP_NO_CPU, span->end_ns))
			g_array_index(spans, struct gp_gauge_span, kept++) = *span;
	}
	g_array_set_size(spans, kept);
}
