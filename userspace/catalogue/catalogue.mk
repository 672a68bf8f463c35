# SPDX-License-Identifier: GPL-2.0
# The programs read the catalogue from beside themselves, and carry a copy for when it is missing.

$(O)/obj/catalogue/catalogue_files.o: $(O)/obj/catalogue.ini

$(O)/obj/catalogue.ini: $(sort $(wildcard catalogue/data/*.ini))
	@mkdir -p $(@D)
	cat $^ >$@
	ln -sfn $(abspath catalogue/data) $(O)/catalogue
