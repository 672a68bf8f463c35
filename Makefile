# SPDX-License-Identifier: GPL-2.0
# "make" leaves gpuprof.ko here and the programs in build/. "make tools" needs
# no kernel headers. KDIR, ARCH, CROSS_COMPILE, PREFIX and DESTDIR are as usual.

KDIR ?= /lib/modules/$(shell uname -r)/build

.PHONY: all module tools clean

all: module tools

# O is the programs' folder; to Kbuild it would mean the kernel's.
module: MAKEOVERRIDES := $(filter-out O=%,$(MAKEOVERRIDES))
module:
	@test -e "$(KDIR)/Makefile" || { \
		echo "no kernel headers in $(KDIR): install them, set KDIR, or run 'make tools'" >&2; \
		exit 1; }
	$(MAKE) -C "$(KDIR)" M="$(CURDIR)" modules

tools:
	$(MAKE) -C userspace O="$(abspath $(or $(O),build))" tools

clean:
	rm -rf build
	[ ! -e "$(KDIR)/Makefile" ] || $(MAKE) -C "$(KDIR)" M="$(CURDIR)" clean

include scripts/install.mk
