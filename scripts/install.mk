# SPDX-License-Identifier: GPL-2.0
# Installation, for the top Makefile to include.

PREFIX ?= /usr/local

bindir := $(DESTDIR)$(PREFIX)/bin
sharedir := $(DESTDIR)$(PREFIX)/share
mandir := $(sharedir)/man/man1
completiondir := $(sharedir)/bash-completion/completions
cataloguedir := $(sharedir)/gpuprof/catalogue

programs := $(patsubst userspace/cmd/%.c,gpuprof-%,$(wildcard userspace/cmd/*.c))
man_pages := $(wildcard userspace/man/*.1)
completions := $(wildcard userspace/completion/*)

# Debian's headers keep the true release only here. With the headers gone, as
# when uninstalling after an upgrade, take the running kernel's.
kernel_release = $(or $(shell cut -sd'"' -f2 $(KDIR)/include/generated/utsrelease.h 2>/dev/null), \
		      $(shell uname -r))
moduledir = $(DESTDIR)/lib/modules/$(strip $(kernel_release))/updates
depmod = $(if $(DESTDIR),:,PATH="$$PATH:/sbin" depmod $(kernel_release))

dkms_version := $(shell sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' dkms.conf)
DKMS_DIR ?= /usr/src/gpuprof-$(dkms_version)

.PHONY: install install-tools install-module install-dkms-source
.PHONY: uninstall uninstall-tools uninstall-module

install: install-tools install-module

install-tools: tools
	install -D -t "$(bindir)" $(addprefix $(or $(O),build)/,$(programs))
	install -D -m 644 -t "$(mandir)" $(man_pages)
	install -D -m 644 -t "$(completiondir)" $(completions)
	install -D -m 644 -t "$(cataloguedir)" userspace/catalogue/data/*

install-module: module
	install -D -m 644 -t "$(moduledir)" gpuprof.ko
	$(depmod)

# What DKMS needs to build the module: no tests, and nothing already built.
install-dkms-source:
	find dkms.conf Kbuild common kmod tracepoints -path kmod/tests -prune -o -type f \
		! -name '.*' ! -name '*.o' ! -name '*.mod*' ! -name '*.order' -print | \
		xargs -I{} sh -c 'install -D -m $$([ -x {} ] && echo 755 || echo 644) {} "$$0/{}"' \
		"$(DESTDIR)$(DKMS_DIR)"

uninstall: uninstall-tools uninstall-module

# Only our own files go: users may keep theirs beside the catalogue.
remove = for file in $(notdir $(2)); do rm -f "$(1)/$$file"; done

uninstall-tools:
	$(call remove,$(bindir),$(programs))
	$(call remove,$(mandir),$(man_pages))
	$(call remove,$(completiondir),$(completions))
	$(call remove,$(cataloguedir),$(wildcard userspace/catalogue/data/*))
	rmdir "$(cataloguedir)" "$(sharedir)/gpuprof" 2>/dev/null || true

uninstall-module:
	[ ! -e "$(moduledir)/gpuprof.ko" ] || { rm "$(moduledir)/gpuprof.ko" && $(depmod); }
