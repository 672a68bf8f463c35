# SPDX-License-Identifier: GPL-2.0
# If tests/foo_bar.c compiles against the kernel, GPUPROF_HAVE_FOO_BAR is defined.
# Version numbers would not do: stable and vendor kernels take API changes.

gpuprof_compat_cc = $(CC) $(NOSTDINC_FLAGS) $(LINUXINCLUDE) $(KBUILD_CPPFLAGS) \
	$(filter-out -Werror,$(KBUILD_CFLAGS)) -include $(srctree)/include/linux/compiler_types.h \
	-DMODULE -DKBUILD_MODNAME='"test"' -DKBUILD_BASENAME='"test"' -fsyntax-only \
	-Werror=implicit-function-declaration -Werror=incompatible-pointer-types -Werror=int-conversion

# Kbuild also reads this file to link and to clean, with no compiler flags set.
ifneq ($(filter %/Makefile.build,$(MAKEFILE_LIST)),)
gpuprof_compat_flags := $(shell for test in $(gpuprof_top)/kmod/compat/tests/*.c; do \
	{ $(gpuprof_compat_cc) $$test 2>/dev/null && basename $$test .c; } & done | \
	tr a-z A-Z | LC_ALL=C sort | sed 's/^/-DGPUPROF_HAVE_/')
endif

# Android's GKI has the headers of any kernel, but exports less.
ifeq ($(GPUPROF_GKI),y)
gpuprof_compat_flags += -DGPUPROF_GKI
endif
