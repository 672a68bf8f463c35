// SPDX-License-Identifier: GPL-2.0
#include "output/csv.h"
#include "util/text.h"

void gp_csv_text(FILE *out, const char *text, char end)
{
	g_autofree char *field = gp_text_csv(text ?: "");

	fputs(field, out);
	fputc(end, out);
}

void gp_csv_number(FILE *out, int decimals, double value, char end)
{
	if (isfinite(value))
		fprintf(out, "%.*f", decimals, value);
	fputc(end, out);
}
