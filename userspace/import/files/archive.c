// SPDX-License-Identifier: GPL-2.0
/* What libarchive unpacks: xz, zstd, bzip2, zip and tar. */

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>

#include "import/files/limits.h"
#include "import/files/source.h"
#include "util/error.h"

#define TAR_MAGIC_AT 257

struct unpacker {
	struct archive *archive;
	struct gp_input *outer;
	GError *outer_error;
	gp_take_fn *take;
	void *take_data;
	unsigned int taken;
	GError *foreign; /* what was said of the last file that is no trace */
	char block[65536];
};

bool gp_is_archive(const struct gp_input *input)
{
	static const char *const magics[] = { "\xfd\x37zXZ", "\x28\xb5\x2f\xfd", "\x50\x2a\x4d\x18",
					      "BZh", "PK\x03\x04" };

	for (size_t i = 0; i < G_N_ELEMENTS(magics); i++)
		if (g_str_has_prefix(input->head, magics[i]))
			return true;
	return g_str_has_prefix(input->head + TAR_MAGIC_AT, "ustar") &&
	       strlen(input->head) < TAR_MAGIC_AT;
}

static la_ssize_t feed(struct archive *archive, void *data, const void **block)
{
	struct unpacker *unpacker = data;

	*block = unpacker->block;
	return unpacker->outer_error ?
		       -1 :
		       gp_input_read(unpacker->outer, unpacker->block, sizeof(unpacker->block),
				     &unpacker->outer_error);
}

static bool fail(struct unpacker *unpacker, GError **error)
{
	if (unpacker->outer_error)
		return gp_fail(error, "%s", unpacker->outer_error->message);
	if (archive_errno(unpacker->archive) == ENOMEM)
		return gp_fail(error, "there is not enough memory to unpack it");
	return gp_fail(error, "it cannot be unpacked, and may be cut short or damaged: %s",
		       archive_error_string(unpacker->archive) ?: "it ends too soon");
}

static ssize_t fill(struct gp_input *input, void *buffer, size_t size, GError **error)
{
	struct unpacker *unpacker = input->data;
	size_t done = 0;
	ssize_t got = 1;

	while (done < size && got) {
		got = archive_read_data(unpacker->archive, (char *)buffer + done, size - done);
		if (got < 0 || unpacker->outer_error) {
			fail(unpacker, error);
			return -1;
		}
		done += got;
	}
	return done;
}

/* A file is read to its end even if it is no trace, so that its sum and its size are checked. */
static bool take_file(struct gp_input *input, void *data, GError **error)
{
	struct unpacker *unpacker = data;
	GError *refusal = NULL;
	char rest[16384];
	ssize_t got;

	input->file->foreign = false;
	if (unpacker->take(input, unpacker->take_data, &refusal)) {
		unpacker->taken++;
	} else if (input->file->foreign &&
		   archive_format(unpacker->archive) != ARCHIVE_FORMAT_RAW) {
		g_clear_error(&unpacker->foreign);
		unpacker->foreign = refusal;
		input->file->foreign = false;
	} else {
		g_propagate_error(error, refusal);
		return false;
	}
	do
		got = gp_input_read(input, rest, sizeof(rest), error);
	while (got > 0);
	return !got;
}

static bool take_files(struct unpacker *unpacker, GError **error)
{
	struct archive_entry *entry;

	for (unsigned int count = 1;; count++) {
		int status = archive_read_next_header(unpacker->archive, &entry);

		if (status == ARCHIVE_EOF && !unpacker->outer_error)
			break;
		if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
			return fail(unpacker, error);
		if (count > GP_MAX_ARCHIVE_FILES)
			return gp_fail(
				error,
				"it holds more than %d files, which is the limit; unpack the trace",
				GP_MAX_ARCHIVE_FILES);
		if (!gp_input_within(unpacker->outer, fill, unpacker, take_file, unpacker, error))
			return false;
	}
	if (unpacker->taken)
		return true;
	unpacker->outer->file->foreign = true;
	return gp_fail(error, "it is an archive with no trace in it%s%s",
		       unpacker->foreign ? "\nOf its last file: " : "",
		       unpacker->foreign ? unpacker->foreign->message : "");
}

bool gp_unwrap_archive(struct gp_input *input, gp_take_fn *take, void *data, GError **error)
{
	g_autofree struct unpacker *unpacker = g_new0(struct unpacker, 1);
	struct archive *archive = archive_read_new();
	bool ok;

	if (!archive)
		return gp_fail(error, "there is not enough memory to unpack it");
	unpacker->archive = archive;
	unpacker->outer = input;
	unpacker->take = take;
	unpacker->take_data = data;
	archive_read_support_filter_xz(archive);
	archive_read_support_filter_zstd(archive);
	archive_read_support_filter_bzip2(archive);
	archive_read_support_format_zip_streamable(archive);
	archive_read_support_format_tar(archive);
	archive_read_support_format_raw(archive);
	ok = archive_read_open(archive, unpacker, NULL, feed, NULL) == ARCHIVE_OK ?
		     take_files(unpacker, error) :
		     fail(unpacker, error);
	archive_read_free(archive);
	g_clear_error(&unpacker->outer_error);
	g_clear_error(&unpacker->foreign);
	return ok;
}
