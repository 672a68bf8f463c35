# SPDX-License-Identifier: GPL-2.0

# $(src) is relative to the output folder on some kernels and absolute on others.
gpuprof_top := $(abspath $(if $(wildcard $(src)/Kbuild),$(src),$(srctree)/$(src)))
gpuprof_objects = $(patsubst $(gpuprof_top)/%.c,%.o,$(sort $(wildcard $(1:%=$(gpuprof_top)/%/*.c))))
gpuprof_version := $(shell sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' $(gpuprof_top)/dkms.conf)
gpuprof_parts := $(call gpuprof_objects,common kmod/core kmod/hook kmod/backends kmod/threads)

include $(gpuprof_top)/kmod/compat/compat.mk

subdir-ccflags-y += -I$(gpuprof_top) -I$(gpuprof_top)/kmod -I$(gpuprof_top)/tracepoints
subdir-ccflags-y += $(gpuprof_compat_flags)
# Like the kernel's own tracers, gpuprof does not pay for being traced. Fixtures do, as drivers do.
$(foreach part,kmod/main.o $(gpuprof_parts),$(eval CFLAGS_REMOVE_$(part) += $(CC_FLAGS_FTRACE)))
CFLAGS_kmod/main.o += -DGPUPROF_VERSION='"$(gpuprof_version)"'

obj-m += gpuprof.o
gpuprof-y := kmod/main.o $(gpuprof_parts)

ifeq ($(GPUPROF_TESTS),y)
include $(gpuprof_top)/kmod/tests/tests.mk
endif
