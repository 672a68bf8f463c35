// SPDX-License-Identifier: GPL-2.0
/*
 * What zlib unpacks: the bare streams of atrace -z and of Perfetto, which libarchive does not
 * know, and gzip, whose checksum libarchive does not test.
 */

#include <zlib.h>

#include "import/files/source.h"
#include "util/error.h"

#define ATRACE_TITLE "TRACE:"
#define GZIP_OR_ZLIB (MAX_WBITS + 32)
#define FIRST_BYTES "\x1fx" /* of gzip and of zlib */
#define NEEDS_DICTIONARY 0x20
#define MAX_ADDED_CRS 2

struct inflater {
	z_stream stream;
	struct gp_input *outer;
	size_t added_crs; /* an old adb shell puts these before each LF, even in binary data */
	size_t held_crs; /* they ended the last block */
	bool between_streams;
	bool ended; /* at junk */
	unsigned char block[65536];
};

/* The two bytes of a zlib header are a multiple of 31. */
static bool is_zlib(const char *at)
{
	return at[0] == 'x' && !(('x' << 8 | (unsigned char)at[1]) % 31) &&
	       !(at[1] & NEEDS_DICTIONARY);
}

/* Returns where the stream that follows atrace's title starts, or NULL. */
static const char *atrace_stream(const struct gp_input *input, size_t *added_crs)
{
	const char *at = strstr(input->head, ATRACE_TITLE);

	if (!at)
		return NULL;
	at += strlen(ATRACE_TITLE);
	*added_crs = strspn(at, "\r");
	at += *added_crs;
	return *added_crs <= MAX_ADDED_CRS && *at == '\n' && is_zlib(at + 1) ? at + 1 : NULL;
}

bool gp_is_deflated(const struct gp_input *input)
{
	size_t added_crs;

	return g_str_has_prefix(input->head, "\x1f\x8b") || is_zlib(input->head) ||
	       atrace_stream(input, &added_crs);
}

static size_t remove_added_crs(struct inflater *inflater, size_t size, bool last)
{
	unsigned char *block = inflater->block;
	size_t kept = 0, crs = 0;

	for (size_t i = 0; i < size; i++) {
		if (block[i] == '\n')
			kept -= MIN(crs, inflater->added_crs);
		crs = block[i] == '\r' ? crs + 1 : 0;
		block[kept++] = block[i];
	}
	inflater->held_crs = last ? 0 : MIN(crs, inflater->added_crs);
	return kept - inflater->held_crs;
}

static bool refill(struct inflater *inflater, GError **error)
{
	size_t held = inflater->held_crs, room = sizeof(inflater->block) - held;
	ssize_t got = gp_input_read(inflater->outer, inflater->block + held, room, error);

	if (got < 0)
		return false;
	memset(inflater->block, '\r', held);
	inflater->stream.next_in = inflater->block;
	inflater->stream.avail_in = inflater->added_crs ? remove_added_crs(inflater, held + got,
									   (size_t)got < room) :
							  (size_t)got;
	return true;
}

static ssize_t fill(struct gp_input *input, void *buffer, size_t size, GError **error)
{
	struct inflater *inflater = input->data;
	z_stream *stream = &inflater->stream;
	int status = Z_OK;

	stream->next_out = buffer;
	stream->avail_out = size;
	while (stream->avail_out && status == Z_OK) {
		if (inflater->ended)
			break;
		if (!stream->avail_in && !refill(inflater, error))
			return -1;
		if (inflater->between_streams && !stream->avail_in)
			break;
		/* Android Studio joins streams, each with its title. Tapes pad with zeros. */
		if (inflater->between_streams && strchr(ATRACE_TITLE "\r\n", *stream->next_in)) {
			stream->next_in++;
			stream->avail_in--;
			continue;
		}
		/* Such as a shell's prompt, or the end of a longer file that was written over. */
		if (inflater->between_streams && !strchr(FIRST_BYTES, *stream->next_in)) {
			input->file->junk = true;
			inflater->ended = true;
			break;
		}
		status = inflate(stream, Z_NO_FLUSH);
		inflater->between_streams = status == Z_STREAM_END;
		if (inflater->between_streams)
			status = inflateReset(stream);
	}
	if (status == Z_OK)
		return size - stream->avail_out;
	if (status == Z_MEM_ERROR)
		gp_fail(error, "there is not enough memory to unpack it");
	else if (status == Z_BUF_ERROR)
		gp_fail(error, "its compressed data is cut short; copy it again");
	else
		gp_fail(error, "its compressed data is damaged (%s); copy it again, as binary",
			stream->msg ?: "unknown form");
	return -1;
}

bool gp_unwrap_deflated(struct gp_input *input, gp_take_fn *take, void *data, GError **error)
{
	g_autofree struct inflater *inflater = g_new0(struct inflater, 1);
	size_t added_crs;
	const char *start = atrace_stream(input, &added_crs);
	bool ok;

	inflater->outer = input;
	if (start) {
		inflater->added_crs = added_crs;
		if (gp_input_read(input, inflater->block, start - input->head, error) < 0)
			return false;
	}
	if (inflateInit2(&inflater->stream, GZIP_OR_ZLIB) != Z_OK)
		return gp_fail(error, "there is not enough memory to unpack it");
	ok = gp_input_within(input, fill, inflater, take, data, error);
	inflateEnd(&inflater->stream);
	return ok;
}
