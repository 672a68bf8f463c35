# SPDX-License-Identifier: GPL-2.0
# The programs read the catalogue from beside themselves, and carry a copy for when it is missing.

$(O)/obj/counters/catalogue_files.o: $(O)/obj/catalogue.ini

$(O)/obj/catalogue.ini: $(sort $(wildcard counters/catalogue/*.ini))
	@mkdir -p $(@D)
	cat $^ >$@
	ln -sfn $(abspath counters/catalogue) $(O)/catalogue
