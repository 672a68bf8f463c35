# SPDX-License-Identifier: GPL-2.0
# gpuprof-record is cross-built for small boards, which have only its own libraries.
library_record = $(filter-out counters/expression.c counters/listing.c counters/samples.c,$(filter record/% counters/% util/%,$(sources)))

# A static program cannot load the system's EGL.
$(O)/obj/record/lookups.o: ALL_CFLAGS += $(if $(STATIC),-DGP_STATIC)
