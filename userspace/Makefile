# SPDX-License-Identifier: GPL-2.0
# The programs, and their unit tests and fuzzers. Nothing is written outside $(O).
#
#   tools        cmd/NAME.c         -> $(O)/gpuprof-NAME
#   unit-tests   tests/unit/NAME.c  -> $(O)/unit/NAME
#   fuzzers      tests/fuzz/NAME.c  -> $(O)/fuzz/NAME
#
# SANITIZE=1 adds ASan and UBSan, WERROR=1 makes warnings errors, STATIC=1 links statically.

O ?= $(abspath ../build)
PREFIX ?= /usr/local
PKG_CONFIG ?= $(CROSS_COMPILE)pkg-config
FUZZ_CC ?= clang
CFLAGS ?= -O2 -g
ifeq ($(origin CC),default)
CC := $(CROSS_COMPILE)gcc
endif
ifeq ($(origin AR),default)
AR := $(CROSS_COMPILE)ar
endif

version := $(shell sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' ../dkms.conf)

# The pkg-config names of what each program links.
packages_report := glib-2.0 jansson smartcols muparser libtracecmd libtraceevent libtracefs \
		   libarchive zlib
packages_record := glib-2.0 libelf libtracefs libtraceevent
packages_top := glib-2.0 jansson ncursesw libelf libtracefs libtraceevent
packages_counters := glib-2.0 muparser
packages := $(sort $(packages_report) $(packages_record) $(packages_top) $(packages_counters))

# A cross-build of one program need not have the libraries of the others.
package_cflags = $(shell for package in $(packages); do \
			   $(PKG_CONFIG) --silence-errors --cflags $$package; done)
# nanopb has no pkg-config file. It is linked wherever the rest of the reader's libraries are.
libs = $(shell $(PKG_CONFIG) $(if $(STATIC),--static) --libs $(1)) -lm \
       $(if $(filter libarchive,$(1)),-lprotobuf-nanopb)

programs := $(patsubst cmd/%.c,%,$(wildcard cmd/*.c))
sources := $(filter-out cmd/% tests/%,$(wildcard */*.c */*/*.c */*/*/*.c ../common/*.c))
test_sources := $(wildcard tests/lib/*.c)
objects = $(patsubst %.c,$(O)/obj/%.o,$(patsubst ../%,%,$(1)))

sanitize := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
ALL_CFLAGS := -std=gnu11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -I. -I.. -I$(O)/obj \
	      $(patsubst -I%,-isystem%,$(sort $(package_cflags))) \
	      -Wall -Wextra -Wshadow -Wmissing-prototypes -Wno-unused-parameter \
	      -Wno-missing-field-initializers $(if $(WERROR),-Werror) \
	      -ffunction-sections -fdata-sections $(CPPFLAGS) $(CFLAGS) \
	      $(if $(SANITIZE),-O1 $(sanitize)) $(if $(FUZZ),-fsanitize=fuzzer-no-link)
ALL_LDFLAGS := -Wl,--as-needed,--gc-sections $(if $(STATIC),-static) \
	       $(if $(SANITIZE),$(sanitize)) $(LDFLAGS)

.PHONY: headers tools unit-tests fuzzers FORCE
.SECONDARY:
.DELETE_ON_ERROR:

tools: $(programs:%=$(O)/gpuprof-%)
unit-tests: $(patsubst tests/%.c,$(O)/%,$(wildcard tests/unit/*.c))
fuzzers: $(patsubst tests/%.c,$(O)/%,$(wildcard tests/fuzz/*.c))

# Each header compiles alone.
headers: $(patsubst %,$(O)/obj/%.alone,$(filter-out tests/%,$(wildcard */*.h */*/*.h)))

$(O)/obj/%.h.alone: %.h | $(O)/obj/config.h
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -Wno-unused -MMD -MP -MT $@ -MF $@.d -fsyntax-only -x c $< && touch $@

# A program takes from the archive only what it uses. library_NAME may narrow what is compiled.
library = $(or $(library_$(1)),$(sources))
library_tests = $(sources) $(test_sources)

-include */*.mk

define compile
@mkdir -p $(@D)
$(CC) $(ALL_CFLAGS) -MMD -MP -MT $@ -c -o $@ $<
endef

$(O)/obj/%.o: %.c
	$(compile)

$(O)/obj/common/%.o: ../common/%.c
	$(compile)

# Rewritten only when it changes, so that a new version or PREFIX rebuilds what names it.
$(O)/obj/config.h: FORCE
	@mkdir -p $(@D)
	@printf '#define GP_%s "%s"\n' VERSION '$(version)' DATADIR '$(PREFIX)/share/gpuprof' >$@.new
	@cmp -s $@.new $@ && rm $@.new || mv $@.new $@

$(call objects,$(sources) $(wildcard cmd/*.c)): | $(O)/obj/config.h

.SECONDEXPANSION:

$(O)/obj/lib%.a: $$(call objects,$$(call library,$$*))
	@rm -f $@
	$(AR) qcsT $@ $^

$(O)/gpuprof-%: $(O)/obj/cmd/%.o $(O)/obj/lib%.a
	$(CC) $(ALL_LDFLAGS) -o $@ $^ $(call libs,$(packages_$*))

$(O)/unit/%: $(O)/obj/tests/unit/%.o $(O)/obj/libtests.a
	@mkdir -p $(@D)
	$(CC) $(ALL_LDFLAGS) -o $@ $^ $(call libs,$(packages) cmocka)

# libFuzzer needs clang, and objects of its own.
ifdef FUZZ
$(O)/%.fuzzer: $(O)/obj/tests/fuzz/%.o $(O)/obj/libfuzz.a
	$(CC) $(ALL_LDFLAGS) -fsanitize=fuzzer -o $@ $^ $(call libs,$(packages))
else
$(O)/fuzz/%: FORCE
	$(MAKE) O=$(O)/fuzzing CC=$(FUZZ_CC) SANITIZE=1 FUZZ=1 $(O)/fuzzing/$*.fuzzer
	@mkdir -p $(@D)
	@ln -f $(O)/fuzzing/$*.fuzzer $@
endif

-include $(wildcard $(O)/obj/*/*.d $(O)/obj/*/*/*.d $(O)/obj/*/*/*/*.d)
