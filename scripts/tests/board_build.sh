#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The module builds for a board's kernel, which lacks much that Debian's have. Those
# options are hidden from Debian's headers, so the result can be read but not loaded.
. "$TOP/scripts/lib/common.sh"
. "$TOP/scripts/lib/kernels.sh"
. "$TOP/scripts/lib/build.sh"
. "$TOP/scripts/lib/tap.sh"

printf '#undef CONFIG_%s\n' PCI PCI_MSI PCI_IOV PCI_ATS PM_DEVFREQ DEBUG_FS DRM DRM_MODULE \
	KPROBES KRETPROBES OPTPROBES KPROBES_ON_FTRACE KRETPROBE_ON_RETHOOK >lean.h
link_sources "$PWD/source"
ok "it builds with no PCI, devfreq, debugfs, DRM or kprobes" \
	kbuild "$(kernel_dir 6.1)" "$PWD/source" "KCFLAGS=-Werror -include $PWD/lean.h"

imports=$(nm -u source/gpuprof.ko)
contains "it still uses tracepoints" "$imports" tracepoint_probe_register
equal "and nothing of the rest" "$(grep -E ' (pci_|devfreq_|debugfs_|drm_|(un)?register_k)' <<<"$imports")" ""
finish
