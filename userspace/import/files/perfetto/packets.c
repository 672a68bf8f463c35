// SPDX-License-Identifier: GPL-2.0
/* The first pass over a trace: cuts it into packets, and hands each to the code for its kind. */

#include <inttypes.h>

#include "import/files/perfetto/events.h"
#include "util/error.h"

#define PACKET_TAG (TRACE_PACKET << 3 | PB_WT_STRING)
#define MAX_HEADER_BYTES 6 /* the tag and a length */
#define BLOCK_BYTES (256 << 10)

/* The packets of an input, which are those of the file or of a compressed packet. */
struct stream {
	struct gp_input *input;
	char *block;
	size_t room, start, end; /* the bytes between the last two are still to be read */
};

/* Returns how long the header is, or 0 if these bytes start with none. */
static size_t read_header(struct gp_text bytes, uint32_t *length)
{
	pb_istream_t stream = pb_istream_from_buffer((const void *)bytes.at, bytes.length);
	uint8_t tag;

	if (!pb_read(&stream, &tag, 1) || tag != PACKET_TAG || !pb_decode_varint32(&stream, length))
		return 0;
	return bytes.length - stream.bytes_left;
}

/* The format has no magic, and its tag is a line feed, with which text may start too. */
bool gp_is_perfetto(const struct gp_input *input)
{
	struct gp_text head = { input->head, input->head_length };
	bool damaged = false, binary = false;
	struct pf_field field;
	uint32_t length;
	size_t header = read_header(head, &length);

	for (size_t i = 0; i < head.length; i++)
		binary |= g_ascii_iscntrl(head.at[i]) && !g_ascii_isspace(head.at[i]) &&
			  head.at[i] != '\033';
	if (!header || !binary)
		return false;
	if (length >= head.length - header)
		return true;
	pf_for_each(field, ((struct gp_text){ head.at + header, length }), &damaged)
		continue;
	return !damaged && head.at[header + length] == PACKET_TAG;
}

/* Reads on until the block has @bytes, or the input ends. */
static bool need(struct stream *stream, size_t bytes, GError **error)
{
	size_t held = stream->end - stream->start;
	ssize_t got;

	if (held >= bytes)
		return true;
	if (held)
		memmove(stream->block, stream->block + stream->start, held);
	if (stream->room < bytes) {
		char *block = g_try_realloc(stream->block, bytes + BLOCK_BYTES);

		if (!block)
			return gp_fail(error, "there is not enough memory to read it");
		stream->block = block;
		stream->room = bytes + BLOCK_BYTES;
	}
	got = gp_input_read(stream->input, stream->block + held, stream->room - held, error);
	stream->start = 0;
	stream->end = held + MAX(got, 0);
	return got >= 0;
}

static void read_interned(struct pf_reader *reader, const struct pf_packet *packet,
			  struct gp_text interned)
{
	struct pf_field field;

	pf_for_each(field, interned, &reader->damaged) {
		if (field.number == INTERNED_CONTEXT)
			pf_read_context(reader, field.bytes);
		else if (field.number == INTERNED_GPU_NAME)
			pf_read_gpu_name(reader, packet, field.bytes);
		else if (field.number == INTERNED_GPU_COUNTERS)
			pf_read_interned_counters(reader, packet, field.bytes);
	}
}

static void read_defaults(struct pf_reader *reader, const struct pf_packet *packet,
			  struct gp_text defaults)
{
	struct pf_field field;

	pf_for_each(field, defaults, &reader->damaged)
		if (field.number == PACKET_CLOCK)
			pf_id_set(reader, (struct pf_id){ PF_ID_DEFAULT_CLOCK, packet->sequence },
				  field.value);
}

static void read_stats(struct pf_reader *reader, struct gp_text stats)
{
	struct pf_field field, buffer[BUFFER_FIELDS];

	pf_for_each(field, stats, &reader->damaged) {
		if (field.number != STATS_BUFFER)
			continue;
		pf_unpack(field.bytes, buffer, &reader->damaged);
		reader->overwritten |= buffer[BUFFER_CHUNKS_OVERWRITTEN].value > 0;
	}
}

static bool read_packets(struct pf_reader *reader, struct gp_input *input, bool *whole,
			 GError **error);

static bool take_packets(struct gp_input *input, void *data, GError **error)
{
	struct pf_reader *reader = data;
	bool whole;

	if (!read_packets(reader, input, &whole, error))
		return false;
	reader->damaged = !whole;
	return true;
}

static ssize_t fill_from_text(struct gp_input *input, void *buffer, size_t size, GError **error)
{
	struct gp_text *text = input->data;

	size = MIN(size, text->length);
	memcpy(buffer, text->at, size);
	*text = gp_text_after(*text, size);
	return size;
}

static bool take_compressed(struct gp_input *input, void *reader, GError **error)
{
	return (gp_is_archive(input) ? gp_unwrap_archive : gp_unwrap_deflated)(input, take_packets,
									       reader, error);
}

/* Returns the field that is the packet's content, if it is of a kind that is read. */
static struct pf_field open_packet(struct pf_reader *reader, struct gp_text bytes,
				   struct pf_packet *packet)
{
	struct pf_field field, content = {}, interned = {}, defaults = {};
	bool elsewhere = false;

	pf_for_each(field, bytes, &reader->damaged) {
		switch (field.number) {
		case PACKET_TIMESTAMP:
			packet->time = field.value;
			break;
		case PACKET_CLOCK:
			packet->clock_id = field.value;
			break;
		case PACKET_SEQUENCE:
			packet->sequence = field.value;
			break;
		case PACKET_TRUSTED_PID:
			packet->trusted_pid = field.value;
			break;
		case PACKET_PREVIOUS_DROPPED:
			packet->previous_dropped = field.value;
			break;
		case PACKET_MACHINE:
			elsewhere = field.value;
			break;
		case PACKET_INTERNED:
			interned = field;
			break;
		case PACKET_DEFAULTS:
			defaults = field;
			break;
		default:
			content = field.has_bytes ? field : content;
		}
	}
	/* A virtual machine's CPUs and pids would be taken for the host's. */
	if (reader->damaged || elsewhere)
		return (struct pf_field){};
	read_defaults(reader, packet, defaults.bytes);
	read_interned(reader, packet, interned.bytes);
	return content;
}

/* @bytes lie in the block of @stream. */
static bool read_packet(struct pf_reader *reader, const struct stream *stream, struct gp_text bytes,
			GError **error)
{
	struct pf_packet packet = {};
	struct pf_field content = open_packet(reader, bytes, &packet);
	struct gp_input *input = stream->input;

	switch (content.number) {
	case PACKET_FTRACE:
		return pf_note_bundle(reader, &packet, content.bytes,
				      input->size ? input->position - (stream->block + stream->end -
								       content.bytes.at) :
						    PF_NO_OFFSET,
				      error);
	case PACKET_DEFLATED:
	case PACKET_ZSTD:
		return gp_input_within(input, fill_from_text, &content.bytes, take_compressed,
				       reader, error);
	case PACKET_PROCESS_TREE:
		pf_read_process_tree(reader, content.bytes);
		break;
	case PACKET_PACKAGES:
		pf_read_packages(reader, content.bytes);
		break;
	case PACKET_CLOCK_SNAPSHOT:
		pf_read_snapshot(reader, &packet, content.bytes);
		break;
	case PACKET_STATS:
		read_stats(reader, content.bytes);
		break;
	case PACKET_FRAME_TIMELINE:
		pf_read_frame(reader, &packet, content.bytes);
		break;
	case PACKET_RENDER_STAGE:
		pf_read_stage(reader, &packet, content.bytes);
		break;
	case PACKET_GPU_COUNTERS:
		pf_read_counters(reader, &packet, content.bytes);
		break;
	}
	return true;
}

static bool read_stream(struct pf_reader *reader, struct stream *stream, GError **error)
{
	while (!gp_build_failed(reader->builder)) {
		uint64_t position = stream->input->position;
		uint32_t length;
		size_t header;

		if (!need(stream, MAX_HEADER_BYTES, error))
			return false;
		header = read_header((struct gp_text){ stream->block + stream->start,
						       stream->end - stream->start },
				     &length);
		if (!header || !gp_build_within(reader->builder, length, GP_MAX_PACKET_BYTES,
						"bytes in a packet"))
			break;
		if (!need(stream, header + length, error))
			return false;
		if (stream->end - stream->start < header + length)
			break;
		reader->damaged = false;
		if (!read_packet(reader, stream,
				 (struct gp_text){ stream->block + stream->start + header, length },
				 error))
			return false;
		if (reader->damaged) {
			reader->damaged_packets++;
			pf_note_loss(reader);
		}
		stream->start += header + length;
		if (position != stream->input->position)
			gp_input_progress(stream->input, reader->options);
	}
	return true;
}

/* Sets @whole unless it stopped at something that is no packet, or only a part of one. */
static bool read_packets(struct pf_reader *reader, struct gp_input *input, bool *whole,
			 GError **error)
{
	struct stream stream = { input };
	bool ok = read_stream(reader, &stream, error);

	*whole = stream.start == stream.end;
	g_free(stream.block);
	return ok;
}

static struct gp_timeline *read_trace(struct pf_reader *reader, GError **error)
{
	bool whole;

	if (!read_packets(reader, reader->input, &whole, error))
		return NULL;
	pf_clocks_sort(reader);
	if (!pf_read_bundles(reader, !whole, error))
		return NULL;
	pf_finish_frames(reader);
	pf_finish_stages(reader);
	pf_finish_counters(reader);

	if (!whole)
		gp_build_warn(
			reader->builder, "cut-short",
			"the file is cut short or damaged, and what follows its last whole packet is missing");
	if (reader->damaged_packets)
		gp_build_warn(reader->builder, "unreadable-events",
			      "%" PRIu64
			      " packets are damaged, and were left out in whole or in part",
			      reader->damaged_packets);
	if (reader->unplaced)
		gp_build_warn(
			reader->builder, "unreadable-events",
			"%" PRIu64
			" times are on a clock that no snapshot ties to the others, and were left out",
			reader->unplaced);
	return gp_roster_finish(&reader->roster, reader->decode, error);
}

struct gp_timeline *gp_read_perfetto(struct gp_input *input, const struct gp_load_options *options,
				     GError **error)
{
	g_autofree struct pf_reader *reader = g_new0(struct pf_reader, 1);
	struct gp_timeline *timeline;

	reader->input = input;
	reader->options = options;
	reader->decode = gp_decode_new(options);
	reader->builder = gp_decode_builder(reader->decode);
	gp_decode_from_android(reader->decode);
	gp_roster_init(&reader->roster, reader->builder);
	gp_names_init(&reader->ids);
	gp_names_init(&reader->texts);
	reader->strings = g_ptr_array_new_with_free_func(g_free);
	pf_clocks_init(reader);
	reader->bundles = pf_bundles_new();
	reader->events = pf_events_new();
	reader->frames = pf_frames_new();
	reader->stages = pf_stages_new();
	reader->gauges = pf_gauges_new();

	timeline = read_trace(reader, error);

	g_array_unref(reader->gauges);
	g_array_unref(reader->stages);
	pf_frames_free(reader->frames);
	pf_events_free(reader->events);
	pf_bundles_free(reader->bundles);
	g_ptr_array_unref(reader->clocks);
	g_ptr_array_unref(reader->strings);
	gp_names_clear(&reader->texts);
	gp_names_clear(&reader->ids);
	gp_roster_clear(&reader->roster);
	gp_decode_free(reader->decode);
	return timeline;
}
