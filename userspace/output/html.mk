# SPDX-License-Identifier: GPL-2.0
# The assembler embeds these, and the compiler's dependency files do not name them.
$(O)/obj/output/html_assets.o: $(wildcard output/page/*)
