// SPDX-License-Identifier: GPL-2.0
/* Text as PowerShell's ">" saves it: UTF-16 with a byte-order mark. */

#include <errno.h>

#include "import/files/source.h"
#include "util/error.h"

#define BLOCK_BYTES 32768

struct converter {
	GIConv iconv;
	struct gp_input *outer;
	size_t held; /* bytes of a character that the last block cut */
	char *next; /* in @out */
	size_t left;
	char in[BLOCK_BYTES];
	char out[2 * BLOCK_BYTES];
};

bool gp_is_utf16(const struct gp_input *input)
{
	return g_str_has_prefix(input->head, "\xff\xfe") ||
	       g_str_has_prefix(input->head, "\xfe\xff");
}

static bool convert_block(struct converter *converter, GError **error)
{
	ssize_t got = gp_input_read(converter->outer, converter->in + converter->held,
				    BLOCK_BYTES - converter->held, error);
	char *in = converter->in, *out = converter->out;
	size_t room = sizeof(converter->out);

	if (got < 0)
		return false;
	converter->held += got;
	if (g_iconv(converter->iconv, &in, &converter->held, &out, &room) == (gsize)-1 &&
	    errno != EINVAL)
		return gp_fail(error, "it starts as UTF-16, but does not go on so");
	memmove(converter->in, in, converter->held);
	converter->next = converter->out;
	converter->left = out - converter->out;
	return true;
}

static ssize_t fill(struct gp_input *input, void *buffer, size_t size, GError **error)
{
	struct converter *converter = input->data;
	size_t done = 0, part = 1;

	while (done < size && part) {
		if (!converter->left && !convert_block(converter, error))
			return -1;
		part = MIN(size - done, converter->left);
		memcpy((char *)buffer + done, converter->next, part);
		converter->next += part;
		converter->left -= part;
		done += part;
	}
	return done;
}

bool gp_unwrap_utf16(struct gp_input *input, gp_take_fn *take, void *data, GError **error)
{
	g_autofree struct converter *converter = g_new0(struct converter, 1);
	bool ok;

	converter->outer = input;
	converter->iconv = g_iconv_open("UTF-8", "UTF-16");
	if (converter->iconv == (GIConv)-1)
		return gp_fail(error, "cannot convert it from UTF-16: %s", g_strerror(errno));
	ok = gp_input_within(input, fill, converter, take, data, error);
	g_iconv_close(converter->iconv);
	return ok;
}
