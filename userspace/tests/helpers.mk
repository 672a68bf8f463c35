# SPDX-License-Identifier: GPL-2.0
# Programs that make the inputs of tests and benchmarks: tests/helpers/NAME.c -> $(O)/helpers/NAME

$(O)/helpers/%: $(O)/obj/tests/helpers/%.o
	@mkdir -p $(@D)
	$(CC) $(ALL_LDFLAGS) -o $@ $^ $(call libs,$(packages_report))

$(O)/helpers/try_damage: $(O)/obj/libreport.a

library_fuzz = $(sources) tests/lib/fuzz_reader.c
